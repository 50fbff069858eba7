// The call tree of all runs together, with each node's change: a differential flame graph.
#pragma once

#include <span>
#include <vector>

#include "analysis/diff/intervals.h"
#include "analysis/filter.h"
#include "analysis/matching/matching.h"
#include "analysis/stacks/frames.h"

namespace hotline::analysis {

struct NodeChange {
  uint32_t parent = 0;
  uint32_t function = 0;  // In Matching::functions; the root has none.
  Change total;
  Change self;
};

// The root comes first, and each node is followed by all below it. Nodes that are too thin to see
// in every run are left out, though their callers' totals include them.
std::vector<NodeChange> compare_trees(std::span<const Selection> runs, StackView view,
                                      const Matching& matching, Estimator& estimator);

}  // namespace hotline::analysis
