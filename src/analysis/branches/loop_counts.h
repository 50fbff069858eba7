// How loops ran. Iterations for each entry follow from sums of paths, and so hold for loops far
// longer than a branch stack. The time of an iteration takes a second walk over the stacks: it runs
// from the end of one path through the loop's head to the end of the next, callees included.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/branches/paths.h"

namespace hotline::analysis {

// What a path means to the loops of its function, which are named by their index.
struct LoopPath {
  LocationId start{};
  LocationId from{};
  std::vector<uint32_t> stays_in;    // It lies whole within these.
  std::vector<uint32_t> runs_heads;  // It begins an iteration of these, and ends within them.
};

// Fills traced.flow.loops but for their times, and returns the paths that end in some loop.
std::vector<LoopPath> count_loops(TracedFunction& traced);

void time_loops(const Selection& selection, const Table<FunctionId, std::vector<LoopPath>>& paths,
                Table<FunctionId, FunctionFlow>& flows);

}  // namespace hotline::analysis
