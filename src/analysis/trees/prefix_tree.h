// Every path that is added, with common beginnings shared. Unlike a CallTree it is never pruned,
// and it tells each path's node. A new path's nodes are consecutive, so only forks need hashing:
// add the likeliest paths first.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

namespace hotline::analysis {

class PrefixTree {
 public:
  // Node 0 is the root, which has no frame. A parent precedes its children.
  struct Node {
    uint32_t parent;
    uint32_t frame;
  };

  // The node in which the path ends. It continues from the node `start`.
  uint32_t add(std::span<const uint32_t> path, uint32_t start = 0);

  // 0 if `parent` has no such child.
  uint32_t find(uint32_t parent, uint32_t frame) const {
    return is_next(parent, frame) ? parent + 1 : find_fork(parent, frame);
  }
  uint32_t find_or_add(uint32_t parent, uint32_t frame) {
    return is_next(parent, frame) ? parent + 1 : branch_off(parent, frame);
  }

  size_t size() const { return nodes_.size(); }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  bool is_next(uint32_t parent, uint32_t frame) const {
    const auto next = nodes_.begin() + parent + 1;
    return next != nodes_.end() && next->parent == parent && next->frame == frame;
  }
  uint32_t find_fork(uint32_t parent, uint32_t frame) const;
  uint32_t branch_off(uint32_t parent, uint32_t frame);

  std::vector<Node> nodes_{{0, 0}};
  absl::flat_hash_map<uint64_t, uint32_t> forks_;  // By parent and frame.

  // Neighbours share most of their way.
  uint32_t last_start_ = 0;
  std::vector<uint32_t> last_path_;
  std::vector<uint32_t> last_nodes_;
};

}  // namespace hotline::analysis
