#include <strings.h>

#include <csignal>

#include "base/output.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/gpu_options.h"
#include "gpu/record/recorder.h"
#include "host/stop_signals.h"
#include "host/workload.h"
#include "text/gpu/metric_sets.h"

namespace hotline::cli {
namespace {

using gpu::oa::MetricSet;

constexpr size_t kSmallestRingKibibytes = 8;

template <typename Target>
OptionAction store_seconds(Target& target) {
  return [&target](std::string_view value) { target = length_of_time(value, kNanosPerSecond); };
}

const MetricSet& find_set(std::span<const MetricSet> sets, const std::string& symbol) {
  std::vector<std::string_view> symbols;
  for (const MetricSet& set : sets) {
    if (::strcasecmp(set.symbol.c_str(), symbol.c_str()) == 0) return set;
    symbols.push_back(set.symbol);
  }
  fail_usage("unknown metric set '{}' (-m list names them){}", symbol,
             suggest_nearest(symbol, symbols));
}

class GpuRecord : public Command {
 public:
  OptionTable options() override {
    return {
        {"-d, --device N", "The number of the card, or list", store_text(device_)},
        {"-m, --metric SET", "The metric set (default RenderBasic), or list", store_text(metric_)},
        {"-C, --counters", "List the counters of that set, or of all", set(lists_counters_)},
        {"-p, --perf-period SECONDS", "Between reports (default 0.001)",
         store_seconds(stream_.period)},
        {"-c, --correlation-period SECONDS", "Between clock correlations (default 1)",
         store_seconds(recorder_.correlation_period)},
        {"-o, --output FILE", "Default: i915_perf.record or xe_perf.record",
         store_text(recorder_.path)},
        {"-k, --cpu-clock CLOCK", "mono (default), mono_raw or boot",
         store_oa_clock(recorder_.clock)},
        {"-s, --size KB", "Keep only the newest records, in a ring of this size",
         [&](std::string_view value) {
           recorder_.ring_bytes =
               std::max<size_t>(number_value<uint32_t>(value), kSmallestRingKibibytes) << 10;
         }},
        {"-f, --command-fifo PATH", "Take i915-perf-control's commands here; implies a ring",
         store_text(recorder_.fifo_path)},
        {"-P, --poll-period MICROSECONDS", "i915: how often the driver looks for reports",
         store_number(stream_.poll_micros)},
        {"-e, --engine-class N", "i915: the class of the engine to watch",
         store_number(stream_.engine_class)},
        {"-i, --engine-instance N", "i915: its instance", store_number(stream_.engine_instance)},
        {"-u, --oa-unit-id N", "xe: the OA unit", store_number(stream_.unit)},
        {"--duration SECONDS", "Stop after this long", store_seconds(recorder_.duration)},
        metrics_folder_option(metrics_folder_),
        sysroot_option(system_),
    };
  }

  int run(std::span<const std::string> command) override {
    Output out = Output::standard();
    if (device_ == "list") {
      for (const auto& card : gpu::record::intel_cards(system_))
        out.format("{}: {}\n", card.number, card.name());
      out.finish();
      return 0;
    }
    const auto unit = gpu::record::OaUnit::open(
        system_, device_ ? std::optional(number_value<int32_t>(*device_)) : std::nullopt);
    const std::vector<MetricSet> sets = gpu::oa::platform_sets(unit->device(), metrics_folder_);
    if (sets.empty())
      fail("there are no metric definitions for {}: {}", unit->device().name(),
           gpu::oa::kHowToGetDefinitions);
    if (metric_ == "list") {
      text::write_set_names(sets, out);
    } else if (lists_counters_) {
      text::write_set_counters(metric_ ? std::span(&find_set(sets, *metric_), 1) : std::span(sets),
                               unit->device(), out);
    } else {
      return record(*unit, find_set(sets, metric_.value_or("RenderBasic")), command);
    }
    out.finish();
    return 0;
  }

 private:
  int record(gpu::record::OaUnit& unit, const MetricSet& set,
             std::span<const std::string> command) {
    const host::StopSignals signals;
    std::optional<host::Workload> workload;
    if (!command.empty()) workload.emplace(command);
    unit.start(set, stream_);
    // The driver's buffer holds the first reports, and a mistyped command spares the last file.
    if (workload) workload->release();
    recorder_.warn = tell_user;
    gpu::record::Recorder recorder(unit, recorder_);
    recorder.run(std::array{signals.descriptor(), workload ? workload->exit_descriptor() : -1});
    const std::optional<host::StopSignal> signal = signals.take();
    tell_user(fmt::format(
        "recorded {} reports of {} for {}{}", recorder.reports(), set.symbol, recorder.path(),
        recorder.losses() == 0 ? "" : fmt::format("; others were lost ({}x)", recorder.losses())));
    if (!workload) return 0;
    if (!signal || !signal->from_terminal) workload->send(signal ? signal->number : SIGTERM);
    return workload->wait().status;
  }

  host::System system_;
  std::optional<std::string> device_;
  std::optional<std::string> metric_;
  std::string metrics_folder_;
  bool lists_counters_ = false;
  gpu::record::StreamOptions stream_;
  gpu::record::RecorderOptions recorder_;
};

}  // namespace

CommandEntry gpu_record_command() {
  return {"gpu record", "Record an Intel GPU's OA counters", Operands::Workload,
          "[[--] COMMAND...]", make_command<GpuRecord>};
}

}  // namespace hotline::cli
