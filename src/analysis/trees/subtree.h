// Parts of call trees: what a flame graph has zoomed to, and what pruning left out.
#pragma once

#include <span>

#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

// The tree of the stacks that begin with `path`, without the nodes below `min_percent` of them.
// The profile must have been loaded with stacks.
CallTree tree_through(const Selection& selection, Direction direction, StackView view,
                      std::span<const FunctionId> path, double min_percent);

// Of the children that were left out.
Weight pruned_weight(const CallTree& tree, const CallNode& node);

}  // namespace hotline::analysis
