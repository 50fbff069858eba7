#include "process/address_space.h"

#include <algorithm>
#include <numeric>

namespace hotline::process {

void AddressSpace::inherit(const AddressSpace& parent) {
  // Skipping ancestors that mapped nothing keeps a long line of forks cheap to search.
  const bool is_bare = parent.mappings_.empty();
  parent_ = is_bare ? parent.parent_ : &parent;
  parent_version_ = is_bare ? parent.parent_version_ : parent.mappings_.size();
}

void AddressSpace::add(Moment moment, RuntimeAddress start, uint64_t size, ImageId image) {
  moments_.push_back(moment);
  mappings_.push_back({start, start + std::min(size, UINT64_MAX - start.value), image});
}

void AddressSpace::seal() {
  edges_.reserve(mappings_.size() * 2);
  for (const Mapping& mapping : mappings_)
    edges_.insert(edges_.end(), {mapping.start, mapping.end});
  std::ranges::sort(edges_);
  edges_.erase(std::ranges::unique(edges_).begin(), edges_.end());

  const auto leaf_of = [&](RuntimeAddress edge) {
    return edges_.size() + (std::ranges::lower_bound(edges_, edge) - edges_.begin());
  };
  const auto for_each_node = [&](const Mapping& mapping, auto visit) {
    for (size_t low = leaf_of(mapping.start), high = leaf_of(mapping.end); low < high;
         low /= 2, high /= 2) {
      if (low % 2 == 1) visit(low++);
      if (high % 2 == 1) visit(--high);
    }
  };
  node_begin_.assign(edges_.size() * 2 + 1, 0);
  for (const Mapping& mapping : mappings_) {
    for_each_node(mapping, [&](size_t node) { ++node_begin_[node]; });
  }
  std::partial_sum(node_begin_.begin(), node_begin_.end(), node_begin_.begin());
  listed_.resize(node_begin_.back());
  for (size_t i = mappings_.size(); i-- > 0;) {
    for_each_node(mappings_[i], [&](size_t node) { listed_[--node_begin_[node]] = i; });
  }
}

Region AddressSpace::find(RuntimeAddress address, size_t version) const {
  // Beyond this many ancestors, each with mappings of its own, an address counts as unmapped.
  constexpr int kMostSearched = 1000;
  Region region;
  int searched = 0;
  for (const AddressSpace* space = this;
       space != nullptr && !region.image.valid() && searched++ <= kMostSearched;
       space = space->parent_) {
    space->narrow(region, address, version);
    version = space->parent_version_;
  }
  return region;
}

void AddressSpace::narrow(Region& region, RuntimeAddress address, size_t version) const {
  const auto above = std::ranges::upper_bound(edges_, address);
  if (above != edges_.end()) region.last = std::min(region.last, *above - 1);
  if (above == edges_.begin()) return;
  region.first = std::max(region.first, above[-1]);

  size_t newest = 0;  // One more than the mapping's index.
  for (size_t node = edges_.size() + (above - edges_.begin()) - 1; node > 0; node /= 2) {
    const auto first = listed_.begin() + node_begin_[node];
    const auto later = std::lower_bound(first, listed_.begin() + node_begin_[node + 1], version);
    if (later != first) newest = std::max<size_t>(newest, later[-1] + 1);
  }
  if (newest > 0) region.image = mappings_[newest - 1].image;
}

}  // namespace hotline::process
