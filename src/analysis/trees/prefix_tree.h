// Every path that is added, with common beginnings shared. Unlike a CallTree it is never pruned,
// and it tells each path's node. A new path's nodes are consecutive, so only forks need hashing.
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

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_{{0, 0}};
  absl::flat_hash_map<uint64_t, uint32_t> forks_;  // By parent and frame.

  // Neighbours share most of their way.
  uint32_t last_start_ = 0;
  std::vector<uint32_t> last_path_;
  std::vector<uint32_t> last_nodes_;
};

}  // namespace hotline::analysis
