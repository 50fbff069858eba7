#include "cli/gpu_options.h"

#include <ctime>

#include "cli/common_options.h"
#include "gpu/tracks.h"

namespace hotline::cli {

Option metrics_folder_option(std::string& folder) {
  return {"--metrics-dir DIR", "Look for Intel's oa-*.xml here first, as in an IGT or Mesa tree",
          store_text(folder)};
}

Option sysroot_option(host::System& system) {
  return {"--sysroot DIR", "Look for GPUs in DIR/proc, DIR/sys and DIR/dev",
          [&](std::string_view folder) {
            system = host::System(std::string(folder));
            if (!system.exists("/")) fail_usage("'{}' is not a folder", folder);
          }};
}

Choice store_oa_clock(int32_t& clock) {
  return store_choice<int32_t>(clock, {{"mono", CLOCK_MONOTONIC},
                                       {"mono_raw", CLOCK_MONOTONIC_RAW},
                                       {"boot", CLOCK_BOOTTIME},
                                       {"monotonic", CLOCK_MONOTONIC},
                                       {"monotonic_raw", CLOCK_MONOTONIC_RAW},
                                       {"boottime", CLOCK_BOOTTIME}});
}

OptionTable gpu_read_options(gpu::ReadOptions& options) {
  return {
      {"--interval TIME", "Between the samples of a GPU log without times: 500ms, 2s (default 1s)",
       [&](std::string_view value) {
         // intel_gpu_top's flag counts in milliseconds, and nvidia-smi's in seconds.
         if (parse_number<double>(value) >= 100) fail_usage("is that {0}ms or {0}s?", value);
         options.interval = length_of_time(value, kNanosPerSecond);
       }},
      {"--columns NAMES", "The --query-gpu fields of an nvidia-smi log without a header",
       [&](std::string_view value) {
         const std::vector<std::string_view> names = split_words(value, ",");
         options.columns.assign(names.begin(), names.end());
       }},
      metrics_folder_option(options.metrics_folder),
  };
}

}  // namespace hotline::cli
