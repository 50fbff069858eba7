#include "cli/report/gpu_idle_report.h"

#include "text/gpu_idle/gpu_idle.h"
#include "text/verdict.h"

namespace hotline::cli {

namespace {

// The long names of those of the options that were given.
std::vector<std::string_view> given_among(const OptionTable& table, const ScreenChoice& screen) {
  std::vector<std::string_view> given;
  for (const Option& option : table) {
    for (const std::string_view name : split_words(option.spelling, ", [")) {
      if (screen.was_given(name)) given.push_back(name);
    }
  }
  return given;
}

}  // namespace

OptionTable GpuIdleReport::options() {
  return OptionTable{idle_below_option(idle_below_)} + logs_.gpu_options();
}

void GpuIdleReport::refuse_options(const ScreenChoice& screen) {
  const std::vector<std::string_view> given = given_among(options(), screen);
  if (!given.empty()) fail_usage("{} needs --gpu-idle", given[0]);
}

void GpuIdleReport::refuse_layout(const OptionTable& table, const ScreenChoice& screen) {
  for (const std::string_view name : given_among(table, screen)) {
    if (name != "--format" && name != "--stdio")
      fail_usage("{} does not apply to --gpu-idle", name);
  }
}

std::vector<std::string> GpuIdleReport::write(RecordingInput& input, const FilterOptions& filter,
                                              ReportFormat format, TextBuffer& out,
                                              Progress& progress) const {
  if (format == ReportFormat::Folded) fail_usage("--gpu-idle needs --format text, json or csv");
  Profile profile;
  if (!logs_.has_files() || input.is_at_hand()) {
    const bool has_waits = std::ranges::any_of(input.events(progress), &Event::is_waiting);
    profile = input.load({.stacks = has_waits}, progress);
  }
  const analysis::Timeline timeline = logs_.load(profile, progress);
  progress.stage("looking at the GPU's idle time");
  const analysis::IdleExplanation idle =
      explain_gpu_idle(profile, timeline, {idle_below_, filter.filter(profile)});
  if (idle.gpus.empty()) {
    if (logs_.has_files()) fail("the GPU files do not tell how busy any engine was");
    fail(
        "the recording has no GPU load: give --gpu FILE, or use hotline run on a machine with a "
        "GPU");
  }
  if (format == ReportFormat::Json) {
    text::write_gpu_idle_json(idle, profile, timeline, out);
  } else if (format == ReportFormat::Csv) {
    text::write_gpu_idle_csv(idle, profile, out);
  } else {
    text::write_gpu_idle(idle, profile, timeline, out);
  }
  return text::verdict_lines(profile);
}

}  // namespace hotline::cli
