// The call graph under each row of a report, as perf defines it. A sample taken in the row's code
// adds its whole stack. With totals, a sample that only passes through adds the part from there
// on, once: from the outermost pass towards the callees, or the innermost towards the callers.
#pragma once

#include <cstdint>
#include <memory>

#include "analysis/report/tables.h"
#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

struct GraphQuery {
  Direction direction = Direction::ToCallees;
  StackView view;
  double min_percent = 0.5;
  bool is_relative = false;  // The threshold is a share of the parent, not of the event.
  uint32_t max_children = UINT32_MAX;
};

// One pass over the stacks finds the samples of every row that reaches the threshold. A tree is
// built only when it is asked for, so that the trees never have to be in memory together.
class RowGraphs {
 public:
  // Borrows all but `graph`. The graphs are those of each table's first event.
  RowGraphs(const Selection& selection, const ReportQuery& query,
            std::span<const ReportTable> tables, const GraphQuery& graph);
  ~RowGraphs();

  // The threshold for a path, unless it is relative.
  uint64_t min_period(size_t table) const;
  bool has_graph(size_t table, size_t row) const;
  // Workers of a parallel loop may call this at once.
  CallTree graph(size_t table, size_t row) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hotline::analysis
