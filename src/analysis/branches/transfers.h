// Sums millions of branch entries into the few distinct ones, before any code is looked at.
#pragma once

#include <vector>

#include "analysis/branches/figures.h"
#include "analysis/filter.h"

namespace hotline::analysis {

struct Transfer {
  // Where the entry before it led; none for the oldest, or if not every branch was recorded.
  LocationId start{};
  LocationId from{};
  LocationId to{};
  TakenCounts counts;
};

// By the function of their source, in order of `from`, `start` and `to`. Only those of `only`,
// unless that is empty.
Table<FunctionId, std::vector<Transfer>> count_transfers(const Selection& selection,
                                                         std::span<const FunctionId> only);

}  // namespace hotline::analysis
