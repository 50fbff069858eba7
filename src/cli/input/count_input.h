// Counts over time for the page, from a recording of `stat record` or a log of `stat -I`.
#pragma once

#include <string>

#include "gpu/activity.h"

namespace hotline::cli {

// Its series have no device. Only our own recordings have a clock. "-" is standard input.
gpu::Activity read_count_series(const std::string& path);

}  // namespace hotline::cli
