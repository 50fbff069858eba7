// Where the boxes of a flame graph go: a tower for each thread name, and callees in order of name.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/filter.h"
#include "analysis/stacks/frames.h"

namespace hotline::analysis {

struct FlameBox {
  uint32_t depth = 0;                        // 0 is everything, and 1 a thread name.
  ThreadId thread = ThreadId::none();        // At depth 1.
  FunctionId function = FunctionId::none();  // Above it.
  uint64_t left = 0;                         // The period of all that lies to its left.
  Weight weight;
};

// Each box is followed by those above it. Those below `thinnest` of the whole are left out.
// The profile must have stacks.
std::vector<FlameBox> flame_graph(const Selection& selection, StackView view, double thinnest);

}  // namespace hotline::analysis
