// Finds the stacks that are equal once their locations have become frames. Samples at different
// addresses of the same functions are then one stack, however far apart they were recorded.
#pragma once

#include <algorithm>

#include "analysis/stacks/frames.h"
#include "analysis/stacks/stack_batches.h"
#include "base/function_ref.h"

namespace hotline::analysis {

// Like Frames::for_each(), but without stacks in the profile it visits the sample's location.
template <typename Visit>
void for_each_frame(const Frames& frames, const WeightedStack& stack, Visit visit) {
  if (stack.stack.valid()) {
    frames.for_each(stack.stack, visit);
  } else {
    std::ranges::for_each(frames.at(stack.location), visit);
  }
}

// Of the stacks with equal context, frames and tag, the first remains, with the weight of all.
void merge_equal_stacks(StackBatches& stacks, const Frames& frames,
                        FunctionRef<uint32_t(const WeightedStack&)> tag);

}  // namespace hotline::analysis
