#include "analysis/branches/echoes.h"

#include <map>

#include "analysis/branches/paths.h"

namespace hotline::analysis {
namespace {

// Under a filter, any branch may follow itself.
bool repeats_newest(const Profile& profile, size_t row) {
  const std::span<const Branch> entries = profile.samples.branches.rows[row];
  return entries.size() > 1 && same_branch(entries[0], entries[1]) &&
         profile.events[profile.samples.event[row]].branches == BranchFilter::Any;
}

}  // namespace

Echoes::Echoes(const Selection& selection, const MachineCode& machine_code)
    : profile_(selection.profile()) {
  std::map<FunctionId, std::vector<Transfer>> suspects;
  for (size_t row = 0; row < profile_.samples.branches.rows.size(); ++row) {
    if (!repeats_newest(profile_, row) || !selection.contains(row)) continue;
    const Branch& entry = profile_.samples.branches.rows[row][0];
    const FunctionId function = profile_.locations[entry.from].function;
    // Nothing can be said of code outside any known function.
    if (profile_.functions[function].size == 0) continue;
    if (cannot_repeat_.emplace(entry.from, entry.to).second) {
      suspects[function].push_back({.start = entry.to, .from = entry.from, .to = entry.to});
    }
  }
  for (const auto& [function, transfers] : suspects) {
    const TracedFunction traced = trace_function(profile_, machine_code, function, transfers);
    for (const CodePath& path : traced.flow.paths) {
      cannot_repeat_.erase(Edge(path.end_location, path.start_location));
    }
  }
}

std::span<const Branch> Echoes::entries_without_echo(size_t row) const {
  const std::span<const Branch> entries = profile_.samples.branches.rows[row];
  const bool is_echo = repeats_newest(profile_, row) &&
                       cannot_repeat_.contains(Edge(entries[0].from, entries[0].to));
  return entries.subspan(is_echo ? 1 : 0);
}

}  // namespace hotline::analysis
