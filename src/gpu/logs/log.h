// Reads the log of intel_gpu_top, nvidia-smi or `gpu top`, as written or as saved again by a
// spreadsheet or by Windows.
#pragma once

#include "base/input_file.h"
#include "gpu/activity.h"

namespace hotline::gpu::logs {

// Throws an Error if the file is no such log, or holds no value.
Activity read_log(const InputFile& file, const ReadOptions& options);

}  // namespace hotline::gpu::logs
