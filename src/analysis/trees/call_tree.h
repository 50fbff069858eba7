// Trees of call paths, towards the callees or towards the callers. They are built from the top
// down, and a branch below the threshold is never followed, so that the cost depends on the size
// of the tree that is asked for more than on the variety of the stacks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/filter.h"
#include "analysis/stacks/frames.h"
#include "analysis/weight.h"

namespace hotline::analysis {

enum class Direction : uint8_t {
  ToCallees,  // From the root down. perf calls this order "caller".
  ToCallers,  // From the leaf up: "callee".
};

struct CallNode {
  FunctionId function = FunctionId::none();
  uint32_t parent = 0;
  uint32_t first_child = 0;
  uint32_t child_count = 0;
  bool is_pruned = false;  // It has more children than those in the tree.
  Weight total;            // Of the paths through it, pruned ones too.
  Weight ending;           // Of the paths that end in it.
};

struct CallTree {
  // The first is the root, which has no function. Siblings are consecutive, heaviest first.
  std::vector<CallNode> nodes;

  const CallNode& root() const { return nodes.front(); }
  std::span<const CallNode> children(const CallNode& node) const {
    return std::span(nodes).subspan(node.first_child, node.child_count);
  }
};

struct Pruning {
  uint64_t min_period = 0;             // Lighter nodes are left out,
  double min_percent_of_parent = 0;    // and those lighter than this share of their siblings' sum,
  uint32_t max_children = UINT32_MAX;  // and all but this many of a node's children.
};

// The tree of whole stacks. Given a function, the tree of its callees from its outermost call, or
// of its callers from its innermost, so that a sample counts once: the root's only child is then
// that function. The profile must have been loaded with stacks.
CallTree call_tree(const Selection& selection, Direction direction, const Pruning& pruning,
                   StackView view = {}, FunctionId from = FunctionId::none());

// The nodes in which paths of at least `min_period` end, heaviest first, and at most `limit`.
std::vector<uint32_t> heaviest_endings(const CallTree& tree, uint64_t min_period, size_t limit);

// The functions from the root down to a node.
std::vector<FunctionId> path_to(const CallTree& tree, uint32_t node);

}  // namespace hotline::analysis
