// The mappings of one process over its whole life, so that any sample can be resolved on its own,
// in any order and on any thread. The kernel reports no unmapping: at a given moment, an address
// belongs to the latest mapping that covers it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/address.h"
#include "base/id.h"

namespace hotline::process {

// Orders samples and changes: their time or, if the recording has none, their position in it.
using Moment = uint64_t;

// A distinct Placement.
using ImageId = Id<struct ImageTag>;

// Addresses that resolve alike.
struct Region {
  RuntimeAddress first{0};
  RuntimeAddress last{UINT64_MAX};
  ImageId image = ImageId::none();  // None if they are unmapped.

  bool contains(RuntimeAddress address) const { return address >= first && address <= last; }
};

class AddressSpace {
 public:
  // A forked child looks through to its parent as that was at the fork; nothing is copied.
  void inherit(const AddressSpace& parent);
  // In order of moment.
  void add(Moment moment, RuntimeAddress start, uint64_t size, ImageId image);
  // Call between the last add() and the first find().
  void seal();

  // Version N is the space after its first N mappings; moments()[N] is when it ends.
  const std::vector<Moment>& moments() const { return moments_; }
  Region find(RuntimeAddress address, size_t version) const;

 private:
  struct Mapping {
    RuntimeAddress start;
    RuntimeAddress end;
    ImageId image;
  };

  void narrow(Region& region, RuntimeAddress address, size_t version) const;

  const AddressSpace* parent_ = nullptr;
  size_t parent_version_ = 0;
  std::vector<Moment> moments_;
  std::vector<Mapping> mappings_;

  // A segment tree over the stretches between `edges_`. A mapping is listed at the few nodes that
  // together cover it, so size and look-ups stay logarithmic however mappings overlap.
  std::vector<RuntimeAddress> edges_;
  std::vector<uint32_t> node_begin_;  // Each node's range of `listed_`.
  std::vector<uint32_t> listed_;      // Indexes of mappings, ascending within a node.
};

}  // namespace hotline::process
