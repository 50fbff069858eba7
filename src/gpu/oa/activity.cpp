#include "gpu/oa/activity.h"

#include <algorithm>

#include "base/error.h"
#include "gpu/oa/evaluator.h"
#include "gpu/oa/report.h"

namespace hotline::gpu::oa {
namespace {

constexpr uint64_t kMaxReadings = 250'000;

struct MainCounter {
  std::string_view symbol;
  SeriesRole role = SeriesRole::Other;
  std::string_view unit = "%";
  double scale = 1;
};

// Their names change with the generation.
constexpr MainCounter kMainCounters[] = {
    {"GpuBusy", SeriesRole::EngineBusy},
    {"GPU_BUSY", SeriesRole::EngineBusy},
    {"AvgGpuCoreFrequency", SeriesRole::Other, "MHz", 1e-6},
    {"EuActive"},
    {"XveActive"},
    {"XVE_ACTIVE"},
    {"EuStall"},
    {"XveStall"},
    {"XVE_STALL"},
};

class ActivityReader {
 public:
  explicit ActivityReader(const Report& report)
      : report_(report), recording_(report.recording), device_(recording_.device().name()) {
    activity_ = {.source = "OA recording", .notes = report.notes(true)};
    if (!recording_.contents().correlations.empty()) activity_.clock = Clock::Monotonic;
    for (const MainCounter& main : kMainCounters) {
      const Counter* const counter = report.counters.find(main.symbol);
      if (counter == nullptr) continue;
      chosen_.push_back(*counter);
      scales_.push_back(main.scale);
      activity_.series.push_back({counter->symbol, std::string(main.unit), device_, main.role});
    }
  }

  Activity read() {
    Evaluator evaluator(report_.counters, chosen_);
    const auto add_row = [&](const Row& row) { add_readings(row); };
    const uint64_t group_size = recording_.contents().reports / kMaxReadings + 1;
    std::optional<Measured> group;
    const auto end_group = [&] {
      if (group) evaluator.add(*group, add_row);
      group.reset();
    };
    std::vector<std::byte> buffer;
    for (size_t chunk = 0; chunk < recording_.chunk_count(); ++chunk) {
      recording_.visit(chunk, true, buffer, [&](const Measured& measured) {
        if (measured.stretch.is_span) return add_span(measured.stretch);
        // What happened when, between lost reports, is unknown.
        if (measured.stretch.losses > 0) return end_group();
        group ? group->extend(measured) : static_cast<void>(group = measured);
        if (group->stretch.intervals == group_size) end_group();
      });
    }
    end_group();
    evaluator.flush(add_row);
    std::erase_if(activity_.series, [](const Series& series) { return series.readings.empty(); });
    // Reports at context switches come between those of the timer.
    const Time resolution = lengths_.empty() ? 0 : upper_quartile();
    for (Series& series : activity_.series) series.resolution = resolution;
    return std::move(activity_);
  }

 private:
  std::optional<Time> time_of(Ticks ticks) {
    if (activity_.clock == Clock::Monotonic) return recording_.cpu_time(ticks);
    const uint64_t hz = recording_.device().ticks_per_second();
    if (!first_ticks_) first_ticks_ = ticks;
    if (hz == 0) return std::nullopt;
    return __uint128_t{static_cast<uint64_t>(ticks) - *first_ticks_} * kNanosPerSecond / hz;
  }

  void add_span(const Stretch& span) {
    const auto begin = time_of(span.begin);
    const auto end = time_of(span.end);
    if (span.context == kNoContext || !begin || !end || *end < *begin) return;
    activity_.spans.push_back({*begin, *end, device_, fmt::format("context {:#x}", span.context)});
  }

  void add_readings(const Row& row) {
    const auto begin = time_of(row.stretch().begin);
    const auto end = time_of(row.stretch().end);
    if (!begin || !end || *end <= *begin || *begin < last_end_) return;
    last_end_ = *end;
    lengths_.push_back(*end - *begin);
    for (size_t i = 0; i < chosen_.size(); ++i) {
      if (const auto value = row.value(i).number()) {
        activity_.series[i].readings.push_back({*begin, *end, *value * scales_[i]});
      }
    }
  }

  Time upper_quartile() {
    const auto place = lengths_.begin() + std::ssize(lengths_) * 3 / 4;
    std::ranges::nth_element(lengths_, place);
    return *place;
  }

  const Report& report_;
  const Recording& recording_;
  std::string device_;
  Activity activity_;
  std::vector<Counter> chosen_;
  std::vector<double> scales_;
  std::vector<Time> lengths_;
  Time last_end_ = 0;
  std::optional<Ticks> first_ticks_;
};

}  // namespace

Activity read_activity(const InputFile& file, const std::string& metrics_folder) {
  const Report report(file, metrics_folder);
  if (report.recording.contents().reports < 2) fail("{} holds fewer than two reports", file.name());
  return ActivityReader(report).read();
}

}  // namespace hotline::gpu::oa
