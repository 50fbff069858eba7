// Turns a stack of locations into a stack of small numbers, such as function ids, with one array
// look-up for each location. Every pass over stacks goes through this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "profile/profile.h"

namespace hotline::analysis {

// How stacks are read.
struct StackView {
  bool inlines = true;              // Inlined functions are frames, if the profile has them.
  uint32_t max_depth = UINT32_MAX;  // Locations, counted from the leaf; at least 1.
};

// The location as a single frame: its real function, at its innermost line.
SourceFrame whole_frame(const Profile& profile, const Location& location);

class Frames {
 public:
  // Numbers each frame by its FunctionId.
  Frames(const Profile& profile, StackView view);
  // Numbers are below 2^31.
  Frames(const Profile& profile, StackView view, FunctionRef<uint32_t(const SourceFrame&)> number);

  // Leaf first. The profile must have been loaded with stacks.
  std::span<const LocationId> locations(StackId stack) const {
    const std::span<const LocationId> all = (*stacks_)[stack];
    return all.first(std::min<size_t>(all.size(), max_depth_));
  }

  // Innermost first, and never empty.
  std::span<const uint32_t> at(LocationId location) const {
    const uint32_t& entry = entries_[location.value];
    if (entry < kChain) return {&entry, 1};
    const uint32_t* const chain = &chains_[entry - kChain];
    return {chain + 1, *chain};
  }

  // Calls visit(number) for each frame, leaf first.
  template <typename Visit>
  void for_each(StackId stack, Visit visit) const {
    const uint32_t* const entries = entries_.data();
    for (const LocationId location : locations(stack)) {
      const uint32_t entry = entries[location.value];
      if (entry < kChain) [[likely]] {
        visit(entry);
      } else {
        for (const uint32_t number : at(location)) visit(number);
      }
    }
  }

 private:
  static constexpr uint32_t kChain = uint32_t{1} << 31;

  const Stacks* stacks_;
  uint32_t max_depth_;
  Column<uint32_t> entries_;      // By location: a number, or kChain plus a place in chains_.
  std::vector<uint32_t> chains_;  // Each is a count, then that many numbers.
};

}  // namespace hotline::analysis
