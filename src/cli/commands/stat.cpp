#include "cli/commands.h"
#include "cli/input/recording_input.h"
#include "cli/stat/live_counting.h"
#include "cli/stat/recorded_counts.h"

namespace hotline::cli {
namespace {

enum class Job : uint8_t { Count, Record, Report };

// One class does all three jobs, because perf takes options before "record" and "report" too.
class Stat : public Command {
 public:
  explicit Stat(Job job = Job::Count) : job_(job) {}

  OptionTable options() override {
    const OptionTable showing =
        options_.showing_options() + options_.output_options(job_ != Job::Record);
    if (job_ == Job::Report) return input_.file_options() + showing;
    OptionTable counting = options_.counting_options() + showing;
    if (job_ == Job::Count) return counting;
    return OptionTable{{"-o, --output FILE",
                        "The recording; - is standard output (default: perf.data)",
                        store_text(path_)}} +
           counting;
  }

  int run(std::span<const std::string> operands) override {
    if (job_ == Job::Count && !operands.empty() &&
        (operands[0] == "record" || operands[0] == "report")) {
      job_ = operands[0] == "record" ? Job::Record : Job::Report;
      return run(parse_options(options(),
                               job_ == Job::Record ? Operands::Workload : Operands::Anywhere,
                               operands.subspan(1)));
    }
    if (job_ == Job::Report) {
      input_.take_operands(operands);
      Progress progress;
      const perfdata::Recording& recording = input_.recording(progress);
      progress.finish();
      report_counts(options_, recording);
      return 0;
    }
    if (job_ == Job::Record && (options_.repeats != 1 || options_.request.nothing)) {
      fail_usage("a recording holds the counts of one run; leave out -r and -n");
    }
    options_.settle_counting(operands);
    return count_live(options_, job_ == Job::Record ? std::optional(path_) : std::nullopt);
  }

 private:
  Job job_;
  StatOptions options_;
  RecordingInput input_;
  std::string path_ = "perf.data";
};

template <Job Which>
std::unique_ptr<Command> make_stat() {
  return std::make_unique<Stat>(Which);
}

}  // namespace

CommandEntry stat_command() {
  return {"stat", "Count events in a command, a process or the whole machine", Operands::Workload,
          "[[--] COMMAND...]", make_stat<Job::Count>};
}

CommandEntry stat_record_command() {
  return {"stat record", "Count events, and save the counts", Operands::Workload,
          "[[--] COMMAND...]", make_stat<Job::Record>};
}

CommandEntry stat_report_command() {
  return {"stat report", "Show saved counts, summed in any way", Operands::Anywhere, "[FILE]",
          make_stat<Job::Report>};
}

}  // namespace hotline::cli
