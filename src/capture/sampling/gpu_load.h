// The load of this machine's GPUs, as a source for the recorder.
#pragma once

#include <memory>

#include "capture/sampling/series_source.h"
#include "host/system.h"

namespace hotline::capture {

struct GpuLoadOptions {
  bool is_wanted = true;
  Time interval = kNanosPerSecond / 10;
  host::System system;
};

// Null if it is not wanted, or there is no GPU.
std::unique_ptr<SeriesSource> open_gpu_load(const GpuLoadOptions& options);

}  // namespace hotline::capture
