// CPU and GPU load in equal steps of time, few enough for a strip across a terminal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/event_sets.h"

namespace hotline::analysis {

struct LoadLane {
  std::string name;
  bool is_gpu = false;
  // If not, the values are an event's counts, which only compare with each other.
  bool is_percent = true;
  // For a CPU lane, 100 is one busy CPU. For a GPU, it is the load of its busiest engine.
  std::vector<std::optional<double>> values;

  double peak() const;
};

struct Loads {
  Time origin = 0;  // On the recording's clock.
  Time step = 0;
  size_t steps = 0;
  std::vector<LoadLane> lanes;  // None if the samples have no times.
};

// The load of the selected samples, which are of one event set, and that of each GPU. The step is
// 1, 2 or 5 times a power of ten.
Loads loads_over_time(const Selection& selection, const EventSet& events, size_t most_steps);

// A CPU clock samples it too, but that is no load.
inline bool is_idle_task(const Thread& thread) { return thread.pid == 0 && thread.tid == 0; }

// The GPUs that the profile has a lane for.
std::vector<std::string> gpus_of(const Profile& profile);

// What one process did in the last interval of a live profile. Percent, as in a LoadLane.
struct ProcessLoad {
  int32_t pid = 0;
  std::string name;
  std::optional<double> cpu;
  std::optional<double> gpu;
};

// What a live profile cannot tell by itself, since its samples are summed and fade.
struct LiveLoads {
  Loads history;                       // A step for each interval, the newest last.
  std::vector<ProcessLoad> processes;  // The busiest first.
  uint64_t samples = 0;                // In the last interval.
};

}  // namespace hotline::analysis
