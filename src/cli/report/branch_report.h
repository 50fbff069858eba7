// What `report` does about branch records, beside choosing its tables.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/branches/history.h"
#include "analysis/branches/ranking.h"
#include "base/output.h"
#include "cli/report/report_options.h"

namespace hotline::cli {

// Throws if the plan asks for what was not recorded.
void require_branch_records(const ReportPlan& plan, std::span<const Event> events);

// For merged recordings, whose code may be of several builds. Throws if a flag asked for branches.
void leave_out_branches(ReportPlan& plan);

// One line on why a report has no rows.
std::string explain_empty_report(const Profile& profile, const analysis::Filter& filter,
                                 const ReportPlan& plan);

// The histories and the IPC that go with a report's rows; each is null unless it is to be shown.
class BranchExtras {
 public:
  BranchExtras(const analysis::Selection& selection, const analysis::Filter& filter,
               symbols::Binaries& binaries, const ReportPlan& plan,
               std::span<const analysis::ReportTable> tables);

  const analysis::RowHistories* histories() const { return histories_ ? &*histories_ : nullptr; }
  const auto* flows() const { return flows_.empty() ? nullptr : &flows_; }

 private:
  std::optional<analysis::RowHistories> histories_;
  Table<FunctionId, analysis::FunctionFlow> flows_;
};

}  // namespace hotline::cli
