#include "analysis/diff/path_changes.h"

#include <algorithm>
#include <limits>
#include <map>

#include "analysis/branches/flows.h"
#include "analysis/branches/ranking.h"
#include "analysis/matching/stable_names.h"

namespace hotline::analysis {
namespace {

// Function, part, start and end.
using PathKey = std::tuple<uint32_t, std::string, int64_t, int64_t>;

struct PathRuns {
  PathChange change;
  std::vector<Timings> before;
  std::vector<Timings> after;
  double cycles = 0;
};

// One sample can time a loop's path once for each of its entries, and under the same conditions.
// So a path's timings are taken to be worth no more than the fewest samples that can hold them.
Timings timings_of(const CycleCounts& counts, size_t entries_per_sample) {
  const double runs = counts.runs;
  const double mean = *counts.mean();
  const double variance = (counts.squares - runs * mean * mean) / std::max(1.0, runs - 1);
  return {mean, variance, std::max(1.0, runs / entries_per_sample)};
}

// What tells apart the functions that were matched as one, since each has its own offsets.
std::string part_of(const Function& function) {
  if (is_unnamed(function)) return function.name;
  const std::string& symbol = function.symbol.empty() ? function.name : function.symbol;
  const size_t dot = symbol.find('.', function.symbol.empty() ? plain_name(function).size() : 0);
  const bool is_renamed_only = dot == std::string::npos || symbol.starts_with("_R") ||
                               symbol.find("17h") != std::string::npos ||
                               symbol.substr(dot).starts_with(".llvm.");
  return is_renamed_only ? "" : symbol;
}

}  // namespace

std::optional<std::vector<PathChange>> compare_paths(const Runs& runs,
                                                     std::span<symbols::Binaries* const> binaries,
                                                     const Matching& matching) {
  if (std::ranges::any_of(runs.profiles, [](const Profile& profile) {
        return profile.samples.branches.empty() || branch_detail(profile) != BranchDetail::Paths;
      })) {
    return std::nullopt;
  }
  std::map<PathKey, PathRuns> paths;
  double all_cycles = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const Profile& profile = runs.profiles[run];
    size_t depth = 1;
    for (const auto& entries : profile.samples.branches.rows)
      depth = std::max(depth, entries.size());
    for (const RankedPath& ranked :
         rank_paths(profile, runs.filters[run], *binaries[run], 0).paths) {
      const Function& function = profile.functions[ranked.function];
      const auto offset_of = [&](LocationId id) {
        return static_cast<int64_t>(profile.locations[id].offset - function.start);
      };
      const CodePath& path = ranked.path;
      PathRuns& found = paths[{matching.places[run].functions[ranked.function], part_of(function),
                               offset_of(path.start_location), offset_of(path.end_location)}];
      const bool is_before = run < runs.before;
      (is_before ? found.before : found.after).push_back(timings_of(path.cycles, depth));
      (is_before ? found.change.timings_before : found.change.timings_after) += path.cycles.runs;
      found.cycles += path.cycles.total;
      all_cycles += path.cycles.total;
    }
  }
  Estimator estimator({}, runs.before);
  std::vector<PathChange> changes;
  for (auto& [key, path] : paths) {
    PathChange& change = path.change;
    std::tie(change.function, change.part, change.start, change.end) = key;
    if (change.is_on_both_sides()) {
      change.cycles = estimator.of_timings(path.before, path.after, path.cycles / all_cycles);
    } else {
      const double mean = path.cycles / (change.timings_before + change.timings_after);
      change.cycles = {path.before.empty() ? 0 : mean, path.after.empty() ? 0 : mean,
                       std::numeric_limits<double>::infinity()};
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace hotline::analysis
