// The load of a whole Intel GPU, from the perf events of i915 or xe, and RAPL's for its power.
// These need the right to watch whole CPUs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/live/source.h"
#include "host/system.h"

namespace hotline::gpu::live {

struct PmuSource {
  std::string device;
  bool has_engines = false;
  bool has_frequency = false;
  std::unique_ptr<Source> source;
};

// Why a PMU could not be opened is added to `notes`.
std::vector<PmuSource> open_pmu_sources(const host::System& system,
                                        std::vector<std::string>& notes);

}  // namespace hotline::gpu::live
