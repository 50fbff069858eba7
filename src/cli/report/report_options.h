// The flags that shape a report, and the plan that follows from them for a given recording.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/report/row_graphs.h"
#include "analysis/report/tables.h"
#include "cli/options.h"
#include "ingest/load_options.h"
#include "text/format.h"
#include "text/report/style.h"

namespace hotline::cli {

enum class ReportFormat : uint8_t { Text, Json, Csv, Folded };

// For what has no folded form.
inline text::Format usual_format(ReportFormat format) {
  if (format == ReportFormat::Json) return text::Format::Json;
  return format == ReportFormat::Csv ? text::Format::Csv : text::Format::Text;
}

enum class BranchView : uint8_t {
  IpcOnly,  // Rows of samples; those of functions get their IPC.
  Off,
  Entries,
  TotalCycles,
  History,
};

struct ReportPlan {
  BranchView branches = BranchView::IpcOnly;
  bool shows_ipc = false;  // Where the recording can tell it.
  ReportFormat format = ReportFormat::Text;
  ingest::LoadOptions load;
  analysis::StackView view;
  analysis::ReportQuery query;
  std::optional<analysis::GraphQuery> graphs;
  std::optional<analysis::Direction> asked_direction;  // Only if a flag chose one.
  text::ReportStyle style;
};

class ReportOptions {
 public:
  // The actions store into this object.
  OptionTable options();

  // Throws a UsageError for flags that contradict each other.
  ReportPlan plan(bool has_stacks) const;

  // Whether -g asked for call graphs, rather than the default.
  bool asks_for_graphs() const { return shows_graphs_.value_or(false); }

 private:
  OptionTable row_options();
  OptionTable layout_options();
  OptionTable branch_options();
  void settle_branch_view(ReportPlan& plan) const;
  void read_fields(std::string_view list, std::vector<analysis::Field>& fields);
  void read_call_graph(std::string_view list);
  void choose_columns(ReportPlan& plan) const;
  void refuse_what_would_be_ignored(const ReportPlan& plan) const;

  ReportPlan plan_;  // The parts that flags set directly.
  std::vector<analysis::Field> sort_;
  std::vector<analysis::Field> fields_;
  bool shows_children_ = true;
  bool shows_samples_ = false;
  bool shows_period_ = false;
  std::optional<bool> shows_graphs_;
  std::optional<analysis::Direction> direction_;
  double graph_threshold_ = 0.5;
};

// The keys of a report without --sort.
std::vector<analysis::Key> usual_keys(BranchView view);

// Drops the column of a key that the filter leaves one value for, and names it in the heading.
void elide_constant_columns(const analysis::Filter& filter, ReportPlan& plan);

}  // namespace hotline::cli
