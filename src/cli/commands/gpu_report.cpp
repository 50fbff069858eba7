#include "base/output.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/gpu_options.h"
#include "cli/input/recording_input.h"
#include "gpu/file_kind.h"
#include "gpu/logs/log.h"
#include "text/gpu/activity_summary.h"
#include "text/gpu/oa_report.h"

namespace hotline::cli {
namespace {

using Kind = gpu::FileKind;

constexpr size_t kPlotWidth = 24;

gpu::Activity recorded_activity(const InputFile& file) {
  RecordingInput input;
  input.set_path(file.name());
  input.set_file(file);
  Progress progress;
  gpu::Activity activity{"recording", gpu::Clock::Monotonic,
                         input.load({.names = false}, progress).series};
  std::erase_if(activity.series, [](const Series& series) { return series.device.empty(); });
  if (activity.series.empty()) fail("{} holds no GPU figures", file.name());
  return activity;
}

class GpuReport : public Command {
 public:
  OptionTable options() override {
    return OptionTable{
               {"-i, --input FILE", "The file, if it is not the operand; - is standard input",
                store_text(path_)},
               {"-c, --counters LIST", "OA counters to show: names, all, raw, or list to name them",
                store_text(counters_)},
               {"-r, --reports", "Also show each OA report's reason and counters",
                set(with_reports_)},
               {"--summary", "Show totals for each context, with units", set(is_summary_)},
               format_option(format_),
           } +
           gpu_read_options(read_);
  }

  int run(std::span<const std::string> operands) override {
    if (operands.size() + (path_ ? 1 : 0) != 1) fail_usage("gpu report takes one file");
    if (with_reports_ && is_summary_) fail_usage("--summary and --reports exclude each other");
    const InputFile file(path_ ? *path_ : operands[0]);
    Output out = Output::standard();
    const std::vector<std::string> notes = gpu::kind_of(file) == Kind::OaRecording
                                               ? report_counters(file, out)
                                               : report_series(file, out);
    out.finish();
    for (const std::string& note : notes) tell_user(note);
    return 0;
  }

 private:
  std::vector<std::string> report_counters(const InputFile& file, Output& out) const {
    const gpu::oa::Report report(file, read_.metrics_folder);
    const bool is_list = counters_ == "list";
    const bool is_bare = format_ == text::Format::Text && !is_summary_;
    const auto chosen =
        report.counters.select(is_list ? "all" : counters_.value_or(is_bare ? "" : "all"));
    const text::OaView view{report, chosen, format_};
    if (is_list) {
      text::write_counter_list(view, out);
    } else if (report.recording.contents().reports == 0) {
      fail("{} holds no reports", file.name());
    } else if (is_summary_) {
      text::write_oa_summary(view, out);
    } else {
      text::write_oa_spans(view, with_reports_, out);
    }
    return report.notes(counters_ != "raw");
  }

  std::vector<std::string> report_series(const InputFile& file, Output& out) const {
    gpu::Activity activity = gpu::kind_of(file) == Kind::Log ? gpu::logs::read_log(file, read_)
                                                             : recorded_activity(file);
    if (counters_ || with_reports_)
      fail_usage("-c and -r are for OA recordings, and {} is none", file.name());
    const gpu::Summary summary =
        gpu::summarize(activity.series, out.is_terminal() ? kPlotWidth : 0);
    text::write_activity_summary(activity, summary, format_, out);
    return std::move(activity.notes);
  }

  std::optional<std::string> path_;
  std::optional<std::string> counters_;
  bool with_reports_ = false;
  bool is_summary_ = false;
  text::Format format_ = text::Format::Text;
  gpu::ReadOptions read_;
};

}  // namespace

CommandEntry gpu_report_command() {
  return {"gpu report", "Read an Intel OA recording, a GPU log, or a recording's GPU load",
          Operands::Anywhere, "FILE", make_command<GpuReport>};
}

}  // namespace hotline::cli
