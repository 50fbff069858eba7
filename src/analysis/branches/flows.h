// From branch records to the paths, IPC and loop counts of each function.
#pragma once

#include <span>

#include "analysis/branches/figures.h"
#include "analysis/filter.h"
#include "analysis/machine_code.h"

namespace hotline::analysis {

// The most that the loaded branch records of some event can tell.
BranchDetail branch_detail(const Profile& profile);

struct FlowOptions {
  std::span<const FunctionId> only;  // Empty for all functions.
  bool counts_loops = false;
};

// Empty if the profile has no branch records.
Table<FunctionId, FunctionFlow> measure_flows(const Selection& selection,
                                              const MachineCode& machine_code,
                                              const FlowOptions& options = {});

}  // namespace hotline::analysis
