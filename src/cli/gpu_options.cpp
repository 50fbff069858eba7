#include "cli/gpu_options.h"

#include <cmath>

#include "gpu/tracks.h"

namespace hotline::cli {

Time length_of_time(std::string_view text, Time unit) {
  constexpr std::pair<std::string_view, Time> kUnits[] = {
      {"us", 1000}, {"ms", gpu::kMillisecond}, {"s", kNanosPerSecond}};
  std::string_view number = text;
  for (const auto& [suffix, length] : kUnits) {
    if (!text.ends_with(suffix)) continue;
    number = trim(text.substr(0, text.size() - suffix.size()));
    unit = length;
    break;
  }
  const double nanos = parse_number<double>(number).value_or(0) * static_cast<double>(unit);
  if (std::isnan(nanos) || nanos < 1 || nanos > 1e15) {
    fail_usage("'{}' is not a length of time, such as 0.5s or 250ms", text);
  }
  return std::llround(nanos);
}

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

Option gpu_format_option(text::GpuFormat& format) {
  using enum text::GpuFormat;
  return {"--format FORMAT", "text, json or csv",
          store_choice(format, {{"text", Text}, {"json", Json}, {"csv", Csv}})};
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
