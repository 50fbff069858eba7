#include "analysis/branches/flows.h"

#include "analysis/branches/loop_counts.h"
#include "analysis/branches/paths.h"
#include "analysis/branches/transfers.h"

namespace hotline::analysis {

BranchDetail branch_detail(const Profile& profile) {
  if (profile.samples.branches.empty()) return BranchDetail::None;
  const bool has_all = std::ranges::any_of(
      profile.events, [](const Event& event) { return event.branches == BranchFilter::Any; });
  return has_all ? BranchDetail::Paths : BranchDetail::Cycles;
}

Table<FunctionId, FunctionFlow> measure_flows(const Selection& selection,
                                              const MachineCode& machine_code,
                                              const FlowOptions& options) {
  const Profile& profile = selection.profile();
  if (branch_detail(profile) == BranchDetail::None) return {};
  const auto transfers = count_transfers(selection, options.only);
  Table<FunctionId, FunctionFlow> flows(profile.functions.size());
  Table<FunctionId, std::vector<LoopPath>> loop_paths(profile.functions.size());
  parallel_for(flows.size(), [&](size_t index) {
    const FunctionId function = FunctionId::at(index);
    if (transfers[function].empty()) return;
    TracedFunction traced = trace_function(profile, machine_code, function, transfers[function]);
    if (options.counts_loops) loop_paths[function] = count_loops(traced);
    flows[function] = std::move(traced.flow);
  });
  time_loops(selection, loop_paths, flows);
  return flows;
}

}  // namespace hotline::analysis
