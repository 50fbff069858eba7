// The distinct stacks of functions among the selected samples, with their weights: what folded
// output, flame graphs and exports are made of.
#pragma once

#include <span>
#include <vector>

#include "analysis/filter.h"
#include "analysis/keys.h"
#include "analysis/stacks/frames.h"
#include "analysis/weight.h"

namespace hotline::analysis {

struct FunctionStack {
  Context context;
  std::span<const FunctionId> functions;  // Leaf first; never empty.
  Weight weight;
};

struct FunctionStacks {
  // Each pair of context and functions once, in order of context and then of first sample.
  Column<FunctionStack> rows;
  Column<FunctionId> storage;
};

// Whether functions of one name, such as static ones, are one function: the first of them.
enum class Namesakes : uint8_t { Apart, Merged };

// Only the grouping's Context keys count. Without stacks in the profile, a stack is one location.
FunctionStacks function_stacks(const Selection& selection, const Grouping& grouping = {},
                               StackView view = {}, Namesakes namesakes = Namesakes::Apart);

}  // namespace hotline::analysis
