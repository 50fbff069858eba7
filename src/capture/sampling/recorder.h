// One recording from start to end: the workload, the sampler and the file, steered by signals,
// --delay and --control.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "capture/sampling/file/file_totals.h"
#include "capture/sampling/gpu_load.h"
#include "capture/sampling/options.h"
#include "capture/sampling/series_source.h"
#include "host/workload.h"

namespace hotline::capture {

using SeriesSources = std::vector<std::unique_ptr<SeriesSource>>;

struct RecorderOptions {
  SamplingOptions sampling;
  std::vector<std::string> command;  // Without one, it records until it is stopped.
  std::string path = "perf.data";
  std::optional<int> compression;  // zstd's level.
  int64_t delay_milliseconds = 0;  // If negative, it waits for "enable" from `control`.
  std::string control;
  GpuLoadOptions gpu;
};

struct RecorderResult {
  FileTotals totals;
  Time length = 0;
  // The workload spent a notable time in the kernel, which this user may not sample.
  bool misses_kernel_time = false;
  bool is_whole = true;  // False if writing failed on the way. The user has been told.
  std::optional<host::WorkloadExit> workload;
  int exit_status = 0;
};

// Throws, with all files as they were, if the recording cannot begin.
RecorderResult record(const RecorderOptions& options,
                      FunctionRef<void(std::string_view)> tell_user);

}  // namespace hotline::capture
