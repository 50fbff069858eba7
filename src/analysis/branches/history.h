// `report --branch-history`: under each row, the branches that led to its samples, newest first,
// and then the callers. A run of branches that repeats is shown once, with its count.
#pragma once

#include <vector>

#include "analysis/branches/echoes.h"
#include "analysis/branches/figures.h"
#include "analysis/report/row_graphs.h"
#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

// What the samples through one node of the tree did there.
struct HistoryStep {
  LocationId location = LocationId::none();
  uint64_t samples = 0;
  TakenCounts taken;  // Only at a branch's source.
  // Where it ends a run of branches that repeated: in how many samples, and how often in all.
  uint64_t loops = 0;
  uint64_t iterations = 0;
  // Of the iterations whose cycles are all known.
  uint64_t timed_iterations = 0;
  uint64_t loop_cycles = 0;
};

struct History {
  CallTree tree;
  std::vector<HistoryStep> steps;  // For each node.
};

class RowHistories {
 public:
  // Borrows the profile and the tables, which have one event each and no hierarchy.
  RowHistories(const Selection& selection, symbols::Binaries& binaries, const ReportQuery& query,
               std::span<const ReportTable> tables, const GraphQuery& graph);

  bool has_history(size_t table, size_t row) const { return !samples_[table][row].empty(); }
  // Workers of a parallel loop may call this at once.
  History history(size_t table, size_t row) const;

 private:
  const Profile& profile_;
  Echoes echoes_;
  std::span<const ReportTable> tables_;
  GraphQuery graph_;
  std::vector<std::vector<std::vector<uint32_t>>> samples_;  // By table and row.
};

}  // namespace hotline::analysis
