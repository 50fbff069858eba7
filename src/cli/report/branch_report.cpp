#include "cli/report/branch_report.h"

#include "cli/input/filter_options.h"

namespace hotline::cli {

void require_branch_records(const ReportPlan& plan, std::span<const Event> events) {
  if (plan.branches < BranchView::Entries) return;
  const auto has = [&](BranchFilter filter) {
    return std::ranges::find(events, filter, &Event::branches) != events.end();
  };
  if (has(BranchFilter::Any)) return;
  if (!has(BranchFilter::Some)) fail("the recording has no branch records: record with -b");
  if (plan.branches == BranchView::TotalCycles) {
    fail(
        "--total-cycles needs every taken branch, and the recording has only some: record with -b");
  }
}

void leave_out_branches(ReportPlan& plan) {
  if (plan.branches >= BranchView::Entries) {
    fail_usage("branch records are reported for one recording at a time");
  }
  plan.shows_ipc = false;
  plan.load.branches = false;
}

std::string explain_empty_report(const Profile& profile, const analysis::Filter& filter,
                                 const ReportPlan& plan) {
  if (profile.samples.size() > 0 && filter == analysis::Filter() && plan.query.min_percent == 0) {
    if (plan.branches == BranchView::Entries) return "the branch records are empty";
    if (plan.branches == BranchView::TotalCycles) {
      return "no path has both a cycle count and a known function";
    }
  }
  return explain_empty_selection(profile, filter);
}

BranchExtras::BranchExtras(const analysis::Selection& selection, const analysis::Filter& filter,
                           symbols::Binaries& binaries, const ReportPlan& plan,
                           std::span<const analysis::ReportTable> tables) {
  if (plan.branches == BranchView::History && plan.graphs) {
    histories_.emplace(selection, binaries, plan.query, tables, *plan.graphs);
  }
  if (plan.shows_ipc) {
    flows_ =
        analysis::flows_of_rows(selection.profile(), filter, binaries, plan.query.grouping, tables);
  }
}

}  // namespace hotline::cli
