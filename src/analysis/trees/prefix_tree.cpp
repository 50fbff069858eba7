#include "analysis/trees/prefix_tree.h"

#include <algorithm>
#include <utility>

namespace hotline::analysis {

uint32_t PrefixTree::add(std::span<const uint32_t> path, uint32_t start) {
  if (std::exchange(last_start_, start) != start) last_path_.clear();
  size_t depth = std::ranges::mismatch(path, last_path_).in1 - path.begin();
  uint32_t node = depth == 0 ? start : last_nodes_[depth - 1];
  last_path_.assign(path.begin(), path.end());
  last_nodes_.resize(path.size());
  for (; depth < path.size(); last_nodes_[depth++] = node) {
    const uint32_t frame = path[depth];
    const auto end = static_cast<uint32_t>(nodes_.size());
    uint32_t child = node + 1;
    if (child != end && (nodes_[child].parent != node || nodes_[child].frame != frame)) {
      child = forks_.try_emplace(uint64_t{node} << 32 | frame, end).first->second;
    }
    if (child == end) nodes_.push_back({node, frame});
    node = child;
  }
  return node;
}

}  // namespace hotline::analysis
