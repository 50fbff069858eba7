// The call graph under one row of a report, in perf's four layouts.
#pragma once

#include "analysis/branches/history.h"
#include "analysis/trees/call_tree.h"
#include "text/report/piece.h"
#include "text/report/style.h"

namespace hotline::text {

struct RowGraph {
  const Profile& profile;
  const analysis::CallTree& tree;
  const ReportStyle& style;
  uint64_t whole_period;  // The event's 100%.
  uint64_t min_period;    // Of a flat or folded path.
  // If the row begins with a function, a tree that begins with the same one does not repeat it.
  FunctionId row_function;
  std::span<const analysis::HistoryStep> steps;  // For a branch history: one for each node.
};

void write_call_graph(const RowGraph& graph, Piece& out);

}  // namespace hotline::text
