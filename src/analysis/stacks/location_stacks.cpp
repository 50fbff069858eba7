#include "analysis/stacks/location_stacks.h"

#include "analysis/stacks/equal_stacks.h"

namespace hotline::analysis {

// Without inlines, Frames asks once for each location, in order.
Frames location_frames(const Profile& profile, uint32_t max_depth) {
  uint32_t next = 0;
  return {profile, {.inlines = false, .max_depth = max_depth}, [&](const SourceFrame&) {
            return next++;
          }};
}

StackBatches location_stacks(const Selection& selection, const Grouping& grouping,
                             const Frames& locations) {
  StackBatches stacks = stack_batches(selection, grouping);
  merge_equal_stacks(stacks, locations,
                     [](const WeightedStack& stack) { return stack.location.value; });
  return stacks;
}

}  // namespace hotline::analysis
