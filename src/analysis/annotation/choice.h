// Which events and functions `annotate` shows.
#pragma once

#include <string>
#include <vector>

#include "analysis/annotation/annotator.h"

namespace hotline::analysis {

// Each list of events makes one pass over the functions: a recorded group stays together, and so
// does everything under `together`. Waiting is left out, unless there is nothing else.
std::vector<std::vector<EventSet>> events_by_listing(const Selection& selection, bool together);

// The functions that the filter's lists of modules and symbols admit.
std::vector<FunctionId> functions_in_focus(const Profile& profile, const Filter& filter);

// Sampled code of one module that cannot be shown.
struct SkippedCode {
  FunctionId hottest{};
  std::string problem;
  double percent = 0;
};

struct FunctionChoice {
  std::vector<FunctionId> shown;  // The hottest first.
  std::vector<SkippedCode> skipped;
};

struct ChoiceLimits {
  std::span<const FunctionId> only;  // Sorted; empty for any.
  double min_percent = 0;
  bool needs_samples = false;  // Else taking a branch is enough.
};

FunctionChoice choose_functions(const Profile& profile, const Annotator& annotator,
                                const ChoiceLimits& limits);

}  // namespace hotline::analysis
