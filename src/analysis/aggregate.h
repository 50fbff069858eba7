// The one aggregator: the cost of the selected samples for each combination of any keys.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/filter.h"
#include "analysis/keys.h"
#include "analysis/stacks/frames.h"
#include "analysis/weight.h"

namespace hotline::analysis {

struct Row {
  Context context;
  Code code;
  // Self cost goes to the real function, never to one inlined in it.
  Cost cost;
  // With totals: the most frames from it down to a leaf, or in a stack that ends in it. Among rows
  // of equal total, this puts callers above their callees.
  uint32_t height = 0;
};

// Rows come in order of context. Without `totals`, or without stacks in the profile,
// only sampled code has rows and a total equals the self cost.
std::vector<Row> aggregate(const Selection& selection, const Grouping& grouping,
                           std::optional<StackView> totals = std::nullopt);

}  // namespace hotline::analysis
