// The first step of every analysis of stacks: the selected samples, sorted by context, with
// neighbours that share a stack summed. A pass over one batch then needs no context in its keys,
// and the batches are the units of parallel work.
#pragma once

#include <span>
#include <vector>

#include "analysis/filter.h"
#include "analysis/keys.h"
#include "analysis/weight.h"

namespace hotline::analysis {

struct WeightedStack {
  StackId stack;  // None if the profile has no stacks.
  // Where the samples were taken. With precise sampling it can differ from the stack's leaf.
  LocationId location;
  Weight weight;
};

struct StackBatch {
  Context context;
  std::span<WeightedStack> stacks;
};

struct StackBatches {
  // In order of context, and those of one context in the order of the recording.
  std::vector<StackBatch> batches;
  Column<WeightedStack> storage;
};

StackBatches stack_batches(const Selection& selection, const Grouping& grouping);

// Starts fetching the frames of a stack that a loop over `stacks` is about to reach.
inline void prefetch_ahead(const Profile& profile, std::span<const WeightedStack> stacks,
                           size_t index) {
  constexpr size_t kLead = 8;
  if (index + kLead < stacks.size()) {
    __builtin_prefetch(profile.stacks[stacks[index + kLead].stack].data());
  }
}

}  // namespace hotline::analysis
