#include "base/counted.h"
#include "base/output.h"
#include "capture/sampling/setup/plan.h"
#include "cli/capture/recorder_options.h"
#include "cli/commands.h"

namespace hotline::cli {
namespace {

class Record final : public Command {
 public:
  OptionTable options() override {
    capture::SamplingOptions& sampling = options_.sampling;
    return OptionTable{{"-o, --output FILE",
                        "Write here; - is standard output (default: perf.data)",
                        store_text(options_.path)}} +
           sampling_options(options_) +
           OptionTable{
               {"--off-cpu", "Record waiting too", set(sampling.waiting)},
               {"--switch-events", "Record each context switch", set(sampling.switch_events)},
               {"-q, --quiet", "Print nothing but failures", set(is_quiet_)},
               {"--dry-run", "Print the events' attributes, and record nothing", set(is_dry_run_)},
               {"--sample-cpu", "Always so: samples have their CPU", already_so()},
               {"-T, --timestamp", "Always so: samples have their time", already_so()},
               {"-P, --period", "Always so: samples have their period", already_so()},
               {"-N, --no-buildid-cache", "Always so: no cache is written", already_so()},
               {"-B, --no-buildid", "Always so: there is no pass for build ids", already_so()},
               {"--no-bpf-event", "Always so: BPF programs are not stored", already_so()},
           };
  }

  int run(std::span<const std::string> command) override {
    options_.command.assign(command.begin(), command.end());
    host::Target& target = options_.sampling.target;
    const bool names_target = target.has_tasks() || target.is_system_wide();
    if (command.empty() && !names_target) target.all_cpus = true;
    if (is_dry_run_) {
      Output out = Output::standard();
      out.put(describe_plan(
          make_plan(host::System(), options_.sampling, !command.empty() && !names_target)));
      out.finish();
      return 0;
    }
    const capture::RecorderResult result = capture::record(options_, tell_user);
    if (result.is_whole) tell_totals(result.totals);
    return result.exit_status;
  }

 private:
  void tell_totals(const capture::FileTotals& totals) const {
    if (is_quiet_) return;
    for (const std::string& warning : totals.warnings) tell_user(warning);
    std::string flaws;
    if (totals.cut_stacks > 0) flaws += fmt::format("; stacks cut: {}", totals.cut_stacks);
    if (totals.lost_samples > 0) {
      flaws += fmt::format("; samples lost: {} (lower -F, or raise -m)", totals.lost_samples);
    }
    tell_user(fmt::format("wrote {} to {} ({:.3f} MB){}", counted(totals.samples, "sample"),
                          options_.path == "-" ? "standard output" : options_.path,
                          static_cast<double>(totals.bytes) / 1e6, flaws));
  }

  capture::RecorderOptions options_;
  bool is_quiet_ = false;
  bool is_dry_run_ = false;
};

}  // namespace

CommandEntry record_command() {
  return {"record", "Record a profile, with complete stacks, into perf.data", Operands::Workload,
          "[--] [COMMAND...]", make_command<Record>};
}

}  // namespace hotline::cli
