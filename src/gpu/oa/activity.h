// An OA recording as series of its main counters, and a span for each run of a context.
#pragma once

#include <string>

#include "base/input_file.h"
#include "gpu/activity.h"

namespace hotline::gpu::oa {

// In a long recording each reading covers several reports, as its series' resolution says.
Activity read_activity(const InputFile& file, const std::string& metrics_folder);

}  // namespace hotline::gpu::oa
