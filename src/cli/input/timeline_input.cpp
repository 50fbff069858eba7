#include "cli/input/timeline_input.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/output.h"
#include "cli/common_options.h"
#include "cli/gpu_options.h"
#include "cli/input/count_input.h"
#include "cli/input/same_file.h"

namespace hotline::cli {
namespace {

constexpr double kLongestOffset = 1e9;

OptionAction store_offset(std::optional<int64_t>& offset) {
  return [&offset](std::string_view value) {
    const auto seconds = number_value<double>(value.substr(value.starts_with('+') ? 1 : 0));
    if (!(std::abs(seconds) < kLongestOffset)) fail_usage("'{}' is not a number of seconds", value);
    offset = std::llround(seconds * kNanosPerSecond);
  };
}

}  // namespace

std::string file_name(const std::string& path) {
  return path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
}

Option idle_below_option(double& percent) {
  return {"--idle-below PERCENT",
          "A GPU is idle while its busiest engine is under this (default: 10)",
          [&percent](std::string_view value) {
            percent = percent_value(value);
            if (percent == 0) fail_usage("it must be above 0");
          }};
}

OptionTable TimelineInput::gpu_options() {
  return OptionTable{
             {"--gpu FILE", "A GPU log or OA recording; may be repeated", append_text(gpu_paths_)},
             {"--gpu-offset SECONDS", "The GPU files begin this long after the first sample",
              store_offset(clocks_.gpu_offset)},
             {"--gpu-clock CLOCK", "An OA recording's clock: mono (default), mono_raw or boot",
              store_oa_clock(clocks_.oa_clock)},
             {"--gpu-zone ZONE",
              "The zone of a log's timestamps, such as UTC or +02:00 (default: local)",
              store_text(clocks_.zone)},
         } +
         gpu_read_options(read_options_);
}

Option TimelineInput::stat_option() {
  return {"--stat FILE", "Counters over time: a stat recording, or the output of stat -I",
          append_text(stat_paths_)};
}

bool TimelineInput::reads(const std::string& path) const {
  const auto is_it = [&](const std::string& input) { return is_same_file(input, path); };
  return std::ranges::any_of(gpu_paths_, is_it) || std::ranges::any_of(stat_paths_, is_it);
}

analysis::Timeline TimelineInput::load(const Profile& profile, Progress& progress) const {
  if (gpu_paths_.empty() && clocks_.gpu_offset) fail_usage("--gpu-offset needs --gpu");
  progress.stage("reading GPU and counter files");
  std::vector<analysis::LoggedFile> files;
  files.reserve(gpu_paths_.size() + stat_paths_.size());
  for (const std::string& path : gpu_paths_) {
    files.push_back({file_name(path), gpu::read_activity(path, read_options_)});
  }
  for (const std::string& path : stat_paths_) {
    files.push_back({file_name(path), read_count_series(path), false});
  }
  for (analysis::LoggedFile& file : files) {
    if (!file.activity.notes.empty()) progress.finish();
    for (std::string& note : file.activity.notes)
      tell_user(note = fmt::format("{}: {}", file.name, note));
  }
  return analysis::make_timeline(profile, std::move(files), clocks_);
}

}  // namespace hotline::cli
