// Logs of rows and columns: all of nvidia-smi's, and all of intel_gpu_top's but JSON.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/activity.h"

namespace hotline::gpu::logs {

// Nothing if the text is no such log.
std::optional<Activity> read_table_log(std::string_view text, const ReadOptions& options);

}  // namespace hotline::gpu::logs
