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
  for (; depth < path.size(); ++depth) last_nodes_[depth] = node = find_or_add(node, path[depth]);
  return node;
}

uint32_t PrefixTree::find_fork(uint32_t parent, uint32_t frame) const {
  const auto found = forks_.find(uint64_t{parent} << 32 | frame);
  return found != forks_.end() ? found->second : 0;
}

uint32_t PrefixTree::branch_off(uint32_t parent, uint32_t frame) {
  const auto end = static_cast<uint32_t>(nodes_.size());
  const uint32_t child =
      parent + 1 == end ? end
                        : forks_.try_emplace(uint64_t{parent} << 32 | frame, end).first->second;
  if (child == end) nodes_.push_back({parent, frame});
  return child;
}

}  // namespace hotline::analysis
