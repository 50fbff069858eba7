// Recognises intel_gpu_top's tabular logs: its text, its CSV, and its format of 2011.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/logs/layout.h"

namespace hotline::gpu::logs {

std::optional<Layout> intel_header(std::string_view line, std::string_view next_line);

}  // namespace hotline::gpu::logs
