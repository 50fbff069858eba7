// Flags that the commands which read or sample GPUs share.
#pragma once

#include "cli/options.h"
#include "gpu/activity.h"
#include "host/system.h"
#include "text/gpu/format.h"

namespace hotline::cli {

// --interval, --columns and --metrics-dir.
OptionTable gpu_read_options(gpu::ReadOptions& options);
Option metrics_folder_option(std::string& folder);
Option sysroot_option(host::System& system);
Option gpu_format_option(text::GpuFormat& format);

// Takes a length such as "0.5s" or "250ms". A bare number counts in `unit`.
Time length_of_time(std::string_view text, Time unit);

}  // namespace hotline::cli
