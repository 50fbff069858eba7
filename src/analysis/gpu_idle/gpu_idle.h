// Why was the GPU idle? For each GPU, the self time of the CPU's functions and waits while it was
// idle, set against the same while it was busy.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/gpu_idle/activities.h"
#include "analysis/gpu_idle/gpu_states.h"
#include "analysis/timeline/cells.h"

namespace hotline::analysis {

struct IdleOptions {
  double idle_below = 10;  // Percent.
  Filter filter;           // Its times also limit the time that is judged.
};

struct IdleCause : ThreadActivity {
  // Of all self time in that state, from 0 to 1.
  double idle_share = 0;
  double busy_share = 0;
  // Its share is larger while idle, and not just because something else stopped.
  bool stands_out = false;
};

struct GpuIdle : GpuStates {
  // Those that stand out come first. Then the order is by idle share less busy share.
  std::vector<IdleCause> causes;
  size_t threads_left_out = 0;  // They wait alike in both states. Their running still counts.
  // Self time for each second of idle time, where running is weighed in time.
  std::optional<double> threads_while_idle;
  Column<uint32_t> cause_of_row;  // Or ThreadActivities::kNone.
};

struct IdleExplanation {
  double idle_below = 0;
  bool has_samples = false;  // With times.
  bool has_waits = false;
  std::vector<GpuIdle> gpus;
};

// With a recording, only the time that it covers is judged. Waits are named by their stacks.
IdleExplanation explain_gpu_idle(const Profile& profile, const Timeline& timeline,
                                 const IdleOptions& options);

// Self time within idle stretches. The tracks are the GPUs and the keys are their causes.
CellTable tally_idle_time(const Profile& profile, const Timeline& timeline,
                          const IdleExplanation& explanation, Time step);

}  // namespace hotline::analysis
