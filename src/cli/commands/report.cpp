#include "text/report/report.h"

#include "analysis/event_sets.h"
#include "cli/browser/browse.h"
#include "cli/commands.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_list.h"
#include "cli/input/same_file.h"
#include "cli/report/branch_report.h"
#include "cli/report/gpu_idle_report.h"
#include "cli/report/report_options.h"
#include "ingest/sample_counts.h"
#include "text/branches/total_cycles.h"
#include "text/recording/header.h"
#include "text/recording/record_stats.h"

namespace hotline::cli {
namespace {

constexpr std::string_view kHeaderHint =
    "# To display the perf.data header info, please use --header/--header-only options.\n";

class ReportCommand : public Command {
 public:
  OptionTable options() override {
    const OptionTable all =
        inputs_.options() + filter_.options() + report_.options() +
        OptionTable{
            {"--header", "Begin with what the recording says of itself", set(shows_header_)},
            {"--header-only", "Print only that", set(mode_, Mode::Header)},
            {"-I, --show-info", "Add the topology and the caches to it", set(shows_all_info_)},
            {"--stats", "Print only the number of records of each type", set(mode_, Mode::Stats)},
            {"--gpu-idle", "Print what the CPU did while a GPU was idle",
             set(mode_, Mode::GpuIdle)},
        } +
        gpu_idle_.options();
    return screen_.watch(all);
  }

  int run(std::span<const std::string> operands) override {
    inputs_.add(operands);
    refuse_repeats(inputs_.paths());
    const ReportFormat format = report_.plan(false).format;
    if (mode_ != Mode::GpuIdle) gpu_idle_.refuse_options(screen_);
    if (format != ReportFormat::Text &&
        (shows_header_ || mode_ == Mode::Header || mode_ == Mode::Stats)) {
      fail_usage("--header, --header-only and --stats need --format text");
    }
    if (report_opens_browser(screen_, report_.plan(false))) {
      browse_report(inputs_, filter_, checked_plan(inputs_.has_stacks(progress_)), screen_,
                    progress_);
      return 0;
    }
    if (mode_ == Mode::GpuIdle && inputs_.size() > 1) fail_usage("--gpu-idle takes one recording");
    for (size_t index = 0; index < inputs_.size(); ++index) describe(inputs_[index]);
    if (mode_ == Mode::GpuIdle) {
      GpuIdleReport::refuse_layout(report_.options(), screen_);
      notes_ = gpu_idle_.write(inputs_[0], filter_, format, out_, progress_);
    }
    if (mode_ == Mode::Samples) report_samples();
    progress_.finish();
    out_.finish();
    for (const std::string& note : notes_) tell_user(note);
    return 0;
  }

 private:
  enum class Mode : uint8_t { Samples, Header, Stats, GpuIdle };

  void describe(RecordingInput& input) {
    if (mode_ == Mode::Header) input.want_only_description();
    if (shows_header_ || mode_ == Mode::Header) {
      text::write_header(input.recording(progress_), input.events(progress_), shows_all_info_,
                         out_);
    }
    if (mode_ == Mode::Stats) {
      const perfdata::Recording& recording = input.recording(progress_);
      text::write_record_stats(recording, input.events(progress_), ingest::count_samples(recording),
                               ingest::count_lost_samples(recording), out_);
    }
  }

  ReportPlan checked_plan(bool has_stacks) {
    ReportPlan plan = report_.plan(has_stacks);
    if (inputs_.size() > 1) leave_out_branches(plan);
    require_branch_records(plan, inputs_[0].events(progress_));
    return plan;
  }

  void report_samples() {
    const bool has_stacks = inputs_.has_stacks(progress_);
    ReportPlan plan = checked_plan(has_stacks);
    const Profile profile = inputs_.load_merged(plan.load, progress_);
    const analysis::Filter filter = filter_.filter(profile);
    const std::vector<std::string>& verdict = inputs_.verdict();

    progress_.stage("sum");
    const bool has_rows = plan.format == ReportFormat::Folded ? write_folded(profile, filter, plan)
                          : plan.branches == BranchView::TotalCycles
                              ? write_paths(profile, filter, plan)
                              : write_tables(profile, filter, plan, verdict);
    if (!has_rows) {
      notes_.push_back(explain_empty_report(profile, filter, plan));
    } else if (!has_stacks && plan.branches != BranchView::History &&
               (report_.asks_for_graphs() || plan.format == ReportFormat::Folded)) {
      notes_.emplace_back("the recording has no stacks: record with -g");
    }
    notes_.insert(notes_.end(), verdict.begin(), verdict.end());
  }

  // Returns whether there were any rows, as do the next two.
  bool write_tables(const Profile& profile, const analysis::Filter& filter, ReportPlan& plan,
                    std::span<const std::string> verdict) {
    const analysis::Selection selection(profile, filter);
    const std::vector<analysis::ReportTable> tables =
        plan.branches == BranchView::Entries ? analysis::branch_tables(selection, plan.query)
                                             : analysis::report_tables(selection, plan.query);
    const BranchExtras extras(selection, filter, inputs_[0].binaries(), plan, tables);
    std::optional<analysis::RowGraphs> graphs;
    if (plan.graphs && plan.branches != BranchView::History && !profile.samples.stack.empty()) {
      progress_.stage("find call paths");
      graphs.emplace(selection, plan.query, tables, *plan.graphs);
    }
    begin_writing();
    elide_constant_columns(filter, plan);
    plan.style.time_slices = filter_.time_text();
    const text::Report report{
        profile,    plan.query,         tables,        graphs ? &*graphs : nullptr,
        plan.style, extras.histories(), extras.flows()};
    if (plan.format == ReportFormat::Json) {
      text::write_report_json(report, verdict, out_);
    } else if (plan.format == ReportFormat::Csv) {
      text::write_report_csv(report, out_);
    } else {
      if (!shows_header_ && !plan.style.is_quiet) out_.put(kHeaderHint);
      text::write_report_text(report, out_);
    }
    return std::ranges::any_of(tables, [](const auto& table) { return !table.rows.empty(); });
  }

  bool write_paths(const Profile& profile, const analysis::Filter& filter, const ReportPlan& plan) {
    const analysis::PathRanking ranking =
        analysis::rank_paths(profile, filter, inputs_[0].binaries(), plan.query.min_percent);
    begin_writing();
    text::write_total_cycles(profile, ranking, usual_format(plan.format), plan.style, out_);
    return !ranking.paths.empty();
  }

  // Periods of different events cannot be added up, so the lines are those of one.
  bool write_folded(const Profile& profile, analysis::Filter filter, const ReportPlan& plan) {
    const auto sets = analysis::event_sets(analysis::Selection(profile, filter));
    if (sets.empty()) return false;
    if (sets.size() > 1) {
      notes_.push_back(
          fmt::format("these are the stacks of {}; --event chooses another, such as {}",
                      sets[0].name, sets[1].name));
    }
    filter.events = sets[0].events;
    const analysis::FunctionStacks stacks =
        analysis::function_stacks(analysis::Selection(profile, filter), {{analysis::Key::Comm}},
                                  plan.view, analysis::Namesakes::Merged);
    begin_writing();
    text::write_folded(profile, stacks, plan.style.labels, out_);
    return !stacks.rows.empty();
  }

  // A status line would mingle with the results, unless they go to a file.
  void begin_writing() { out_.is_file() ? progress_.stage("write") : progress_.finish(); }

  RecordingList inputs_;
  FilterOptions filter_;
  ReportOptions report_;
  ScreenChoice screen_;
  GpuIdleReport gpu_idle_;
  Mode mode_ = Mode::Samples;
  bool shows_header_ = false;
  bool shows_all_info_ = false;

  Output out_ = Output::standard();
  Progress progress_;
  std::vector<std::string> notes_;  // For standard error, after the results.
};

}  // namespace

CommandEntry report_command() {
  return {.name = "report",
          .summary = "Show where the samples of a recording, or of several, fell",
          .operands = Operands::Anywhere,
          .operand_usage = "[FILE...]",
          .make = make_command<ReportCommand>};
}

}  // namespace hotline::cli
