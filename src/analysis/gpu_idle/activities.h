// What each sample shows a thread doing: running in a function, or waiting in one.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "analysis/filter.h"

namespace hotline::analysis {

struct ThreadActivity {
  // Every wait ends in the scheduler, by way of the C library. What tells waits apart is the first
  // named function above those, so that is the one which a wait counts for.
  FunctionId function{};
  bool is_waiting = false;
  FunctionId waits_in = FunctionId::none();  // The library function that it called to wait.

  auto operator<=>(const ThreadActivity&) const = default;
};

struct ThreadActivities {
  static constexpr uint32_t kNone = UINT32_MAX;

  std::vector<ThreadActivity> all;
  // Covers the selected samples of the first event set and of waiting, but not a CPU's idle loop.
  Column<uint32_t> of_row;
  // Whether running is weighed in time. If not, waits cannot be set against it and have no part.
  bool weighs_time = true;
  bool has_waits = false;
};

ThreadActivities thread_activities(const Selection& selection);

}  // namespace hotline::analysis
