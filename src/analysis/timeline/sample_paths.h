// Each sample's stack as one node of a tree of bounded size.
//
// A million stacks can nearly all differ. Where they do not fit, the tree holds the paths that are
// most frequent in an even draw of the samples, and a stack that leaves it ends in a stand-in node
// for rare calls. Every other node has exactly the weight of the stacks that pass through it. No
// path is cut before its first real function, so a tree towards the callers knows where each sample
// was taken.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/timeline/tracks.h"
#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

struct PathNode {
  FunctionId function;  // None for the root, and for a stand-in.
  uint32_t depth;
};

struct SamplePaths {
  std::vector<PathNode> nodes;  // In preorder, from the root.
  Column<uint32_t> node_of_row;
  bool has_stand_ins = false;
};

// The paths to the first real functions, and the stand-ins, come on top of `most_nodes`.
SamplePaths sample_paths(const Tracks& tracks, Direction direction, StackView view,
                         size_t most_nodes);

// Each function's period with its callees, which a tree with stand-ins cannot tell.
Table<FunctionId, uint64_t> function_totals(const Profile& profile, const EventSet& events,
                                            StackView view);

}  // namespace hotline::analysis
