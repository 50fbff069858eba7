#include "cli/input/count_input.h"

#include <ctime>

#include "analysis/counts/count_series.h"
#include "base/error.h"
#include "ingest/counts/count_recording.h"
#include "ingest/counts/interval_log.h"

namespace hotline::cli {
namespace {

gpu::Activity read_recording(const std::string& path, const InputFile& file) {
  Progress progress;
  const perfdata::Recording recording(path, file, progress);
  const ingest::CountRecording counts(recording);
  const analysis::CountTable table(counts.set(), {counts.aggregation(), counts.scales()});
  const analysis::MetricTable metrics(table, {});
  // We note the clocks at the moment that counting begins.
  const std::optional<perfdata::ClockData>& clock = recording.features().clock;
  const bool has_clock = clock && clock->clock_id == CLOCK_MONOTONIC;
  analysis::CountSeries series(has_clock ? clock->clock_nanos : 0);
  counts.read_intervals(0, counts.round_count(), [&](events::Round round) {
    analysis::Figures figures = table.sum(std::move(round));
    metrics.complete(figures);
    series.add_interval(table, metrics, figures);
  });
  return {.source = "stat recording",
          .clock = has_clock ? gpu::Clock::Monotonic : gpu::Clock::None,
          .series = series.take(),
          .notes = recording.warnings()};
}

gpu::Activity read_log(std::string_view text) {
  analysis::CountSeries series;
  std::vector<std::string> notes =
      ingest::read_interval_log(text, [&](const ingest::LoggedCount& line) {
        series.move_to(line.time);
        if (line.value)
          series.add_count({line.label, line.cgroup}, line.event, line.unit, *line.value);
        if (line.metric)
          series.add_metric({line.label, line.cgroup}, line.event, line.metric_name, *line.metric);
      });
  return {.source = "stat -I log", .series = series.take(), .notes = std::move(notes)};
}

}  // namespace

gpu::Activity read_count_series(const std::string& path) {
  const InputFile file(path);
  try {
    gpu::Activity activity =
        perfdata::has_magic(file) ? read_recording(path, file) : read_log(file.whole().text());
    file.fail_if_shrunk();
    if (activity.series.empty()) fail("nothing in it was counted");
    return activity;
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

}  // namespace hotline::cli
