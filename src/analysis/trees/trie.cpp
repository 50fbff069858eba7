#include "analysis/trees/trie.h"

#include <utility>

namespace hotline::analysis {

uint32_t Trie::add(uint32_t parent, uint32_t function) {
  const Edge edge{function, static_cast<uint32_t>(nodes_.size())};
  nodes_.push_back({function, parent});
  first_edges_.emplace_back();
  if (first_edges_[parent].child == 0) {
    first_edges_[parent] = edge;
    return edge.child;
  }
  if (2 * ++later_count_ > later_edges_.size()) {
    ++bits_;
    const auto old = std::exchange(later_edges_, std::vector<LaterEdge>(2 * later_edges_.size()));
    for (const LaterEdge& each : old) {
      if (each.child != 0) later_edges_[slot_of(each.parent, each.function)] = each;
    }
  }
  later_edges_[slot_of(parent, function)] = {edge, parent};
  return edge.child;
}

}  // namespace hotline::analysis
