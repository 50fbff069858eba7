// Counts a user stack under the way in which it ends.
#pragma once

#include "base/stack_ending.h"
#include "profile/profile.h"

namespace hotline::notes {

inline void count_stack(StackEnding ending, Diagnostics& counts) {
  ++counts.user_stacks;
  if (ending == StackEnding::BeyondCopy) ++counts.stacks_beyond_copy;
  if (ending == StackEnding::NoRules) ++counts.stacks_without_rules;
  if (ending == StackEnding::BeyondLimit) ++counts.stacks_beyond_limit;
}

inline void add_stack_counts(const Diagnostics& part, Diagnostics& total) {
  total.user_stacks += part.user_stacks;
  total.stacks_beyond_copy += part.stacks_beyond_copy;
  total.stacks_without_rules += part.stacks_without_rules;
  total.stacks_beyond_limit += part.stacks_beyond_limit;
  total.stacks_without_pointers += part.stacks_without_pointers;
}

}  // namespace hotline::notes
