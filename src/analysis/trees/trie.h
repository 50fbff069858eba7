// Paths of function numbers. Node 0 is the root, and so also means "no child". A parent comes
// before its children. Tens of millions of steps go through find(), which needs no hashing for a
// node's first child: add the likeliest paths first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/scatter.h"

namespace hotline::analysis {

class Trie {
 public:
  struct Node {
    uint32_t function;
    uint32_t parent;
  };

  size_t size() const { return nodes_.size(); }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }

  uint32_t find(uint32_t parent, uint32_t function) const {
    const Edge first = first_edges_[parent];
    if (first.function == function || first.child == 0) return first.child;
    return later_edges_[slot_of(parent, function)].child;
  }

  uint32_t find_or_add(uint32_t parent, uint32_t function) {
    const uint32_t found = find(parent, function);
    return found != 0 ? found : add(parent, function);
  }

 private:
  struct Edge {
    uint32_t function = 0;
    uint32_t child = 0;
  };
  struct LaterEdge : Edge {
    uint32_t parent = 0;
  };

  // Of that edge, or else the free one where it belongs.
  size_t slot_of(uint32_t parent, uint32_t function) const {
    size_t slot = scatter(uint64_t{parent} << 32 | function, bits_);
    for (;; slot = (slot + 1) & (later_edges_.size() - 1)) {
      const LaterEdge& edge = later_edges_[slot];
      if (edge.child == 0 || (edge.parent == parent && edge.function == function)) return slot;
    }
  }

  uint32_t add(uint32_t parent, uint32_t function);

  static constexpr int kFirstBits = 8;

  std::vector<Node> nodes_{Node{}};
  std::vector<Edge> first_edges_{Edge{}};  // By node.
  std::vector<LaterEdge> later_edges_ = std::vector<LaterEdge>(size_t{1} << kFirstBits);
  size_t later_count_ = 0;
  int bits_ = kFirstBits;
};

}  // namespace hotline::analysis
