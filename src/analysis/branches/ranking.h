// What `report` takes from the paths: each row's IPC, and for --total-cycles, the paths by cost.
// The filter's modules and symbols choose paths, not samples: a function's paths lie in the records
// of any sample.
#pragma once

#include <span>
#include <vector>

#include "analysis/branches/figures.h"
#include "analysis/report/tables.h"
#include "symbols/binaries.h"

namespace hotline::analysis {

// By function. Empty unless every taken branch was recorded.
Table<FunctionId, FunctionFlow> flows_of_rows(const Profile& profile, const Filter& filter,
                                              symbols::Binaries& binaries, const Grouping& grouping,
                                              std::span<const ReportTable> tables);

struct RankedPath {
  FunctionId function{};
  CodePath path;
  double percent = 0;       // Of the cycles of all paths.
  double mean_percent = 0;  // Of the sum of their means.
};

struct PathRanking {
  std::vector<RankedPath> paths;  // Those with known cycles, the costliest first.
  uint64_t cycles = 0;
  uint64_t dropped = 0;
};

PathRanking rank_paths(const Profile& profile, const Filter& filter, symbols::Binaries& binaries,
                       double min_percent);

}  // namespace hotline::analysis
