// The output of `intel_gpu_top -J`, which is often not JSON: versions differ in their brackets,
// commas go missing, names are not escaped, and the end is cut off when the tool is killed.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/activity.h"

namespace hotline::gpu::logs {

// Nothing if the text is no such log.
std::optional<Activity> read_intel_json(std::string_view text);

}  // namespace hotline::gpu::logs
