// Recognises nvidia-smi's logs: its CSV, dmon and pmon.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "gpu/logs/layout.h"

namespace hotline::gpu::logs {

std::optional<Layout> nvidia_header(std::string_view line, std::string_view next_line);

// For a row of the CSV without a header. Its cells tell a little; `names`, if any, are the fields
// of --query-gpu.
std::optional<Layout> layout_of_bare_row(std::string_view line, std::span<const std::string> names);

}  // namespace hotline::gpu::logs
