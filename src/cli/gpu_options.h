// Flags that the commands which read or sample GPUs share.
#pragma once

#include "cli/options.h"
#include "gpu/activity.h"
#include "host/system.h"

namespace hotline::cli {

// --interval, --columns and --metrics-dir.
OptionTable gpu_read_options(gpu::ReadOptions& options);
Option metrics_folder_option(std::string& folder);
Option sysroot_option(host::System& system);
// The CPU clocks that an OA recording can be on, as IGT and as perf spell them.
Choice store_oa_clock(int32_t& clock);

}  // namespace hotline::cli
