#include "analysis/branches/ranking.h"

#include "analysis/branches/flows.h"
#include "analysis/branches/tables.h"

namespace hotline::analysis {

Table<FunctionId, FunctionFlow> flows_of_rows(const Profile& profile, const Filter& filter,
                                              symbols::Binaries& binaries, const Grouping& grouping,
                                              std::span<const ReportTable> tables) {
  if (branch_detail(profile) != BranchDetail::Paths) return {};
  std::vector<FunctionId> shown;
  for (const ReportTable& table : tables) {
    for (const ReportRow& row : table.rows) shown.push_back(ipc_function(grouping, row));
  }
  return measure_flows(Selection(profile, filter.in_any_code()), MachineCode(profile, binaries),
                       {shown});
}

PathRanking rank_paths(const Profile& profile, const Filter& filter, symbols::Binaries& binaries,
                       double min_percent) {
  const auto flows =
      measure_flows(Selection(profile, filter.in_any_code()), MachineCode(profile, binaries));
  const Selection focus(profile, filter);
  PathRanking ranking;
  double sum_of_means = 0;
  for (const FunctionId function : flows.ids()) {
    ranking.dropped += flows[function].dropped_paths;
    for (const CodePath& path : flows[function].paths) {
      if (path.cycles.runs == 0) continue;
      ranking.cycles += path.cycles.total;
      sum_of_means += *path.cycles.mean();
      if (focus.has_location(path.end_location)) ranking.paths.push_back({function, path});
    }
  }
  for (RankedPath& ranked : ranking.paths) {
    ranked.percent = percent(ranked.path.cycles.total, ranking.cycles);
    ranked.mean_percent = 100 * *ranked.path.cycles.mean() / sum_of_means;
  }
  std::erase_if(ranking.paths, [&](const RankedPath& it) { return it.percent < min_percent; });
  std::ranges::stable_sort(ranking.paths, std::greater(),
                           [](const RankedPath& it) { return it.path.cycles.total; });
  return ranking;
}

}  // namespace hotline::analysis
