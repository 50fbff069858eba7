// Grows a CallTree from paths through stacks. Each step sorts the paths of one node by their next
// function, as a radix sort would, and drops those of the children that are too light. No stack is
// copied, and no frame below a dropped child is read.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/stacks/frames.h"
#include "analysis/stacks/stack_batches.h"
#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

// One frame of a stack.
struct FramePlace {
  uint32_t depth = 0;          // Locations from the leaf.
  uint32_t frames_passed = 0;  // Within that location, in the direction of the path.
};

// Calls visit(number, place) for each frame of a stack, in the order in which a path runs.
template <typename Visit>
void walk(const Frames& frames, StackId stack, Direction direction, Visit visit) {
  const auto nth = [direction](uint32_t step, size_t count) {
    return direction == Direction::ToCallers ? step : static_cast<uint32_t>(count) - 1 - step;
  };
  const std::span<const LocationId> locations = frames.locations(stack);
  for (uint32_t i = 0; i < locations.size(); ++i) {
    const uint32_t depth = nth(i, locations.size());
    const std::span<const uint32_t> numbers = frames.at(locations[depth]);
    for (uint32_t j = 0; j < numbers.size(); ++j) {
      visit(numbers[nth(j, numbers.size())], FramePlace{depth, j});
    }
  }
}

// Holds only scratch memory between trees. One thread uses it at a time.
class TreeBuilder {
 public:
  // `functions` numbers frames by FunctionId.
  TreeBuilder(const Profile& profile, const Frames& functions, Direction direction);

  void add_whole(const WeightedStack& stack);
  void add_from(const WeightedStack& stack, FramePlace first);
  // The tree of the paths added since the last one.
  CallTree build(const Pruning& pruning);

 private:
  struct Path {
    const LocationId* location;  // Of its next frame.
    uint32_t locations_left;     // With that one; 0 once the path has ended.
    uint32_t frames_passed;      // Within that location.
    Weight weight;
  };
  // A node whose children are yet to be found, and where its paths lie.
  struct Pending {
    uint32_t node;
    uint32_t begin;
    uint32_t end;
    bool is_in_spare;
  };
  struct Tally {
    Weight weight;
    uint32_t paths;
    uint32_t next_place;
  };

  uint32_t take_function(Path& path) const;
  Weight tally_next_functions(const Pending& pending);
  void add_children(CallTree& tree, const Pending& pending, const Pruning& pruning);
  void hand_down_paths(const CallTree& tree, const Pending& pending);

  const Profile& profile_;
  const Frames& functions_;
  Direction direction_;
  Column<Path> paths_;
  Column<Path> spare_;     // Paths move between the two as they are sorted.
  Column<uint32_t> next_;  // The function that each path just passed.
  Column<Tally> tallies_;  // By function; zero between nodes.
  std::vector<uint32_t> tallied_;
  std::vector<Pending> pending_;
};

}  // namespace hotline::analysis
