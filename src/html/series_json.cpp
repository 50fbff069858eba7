#include "html/series_json.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/timeline/points.h"
#include "base/json_arrays.h"
#include "gpu/summary.h"

namespace hotline::html {
namespace {

using analysis::Point;
using analysis::TimedSource;

constexpr size_t kPointsForAllSeries = 80'000;
constexpr size_t kFewestPoints = 200;
constexpr size_t kPointsForAllLoads = 40'000;
constexpr size_t kMostSpans = 50'000;

// To the microsecond, which keeps the text short.
double seconds(int64_t time) { return std::round(static_cast<double>(time) / 1000) / 1e6; }

// To five significant digits.
double shortened(double value) {
  if (!std::isnormal(value) || std::abs(value) >= 1e5) return std::round(value);
  const double scale = std::pow(10, 4 - std::floor(std::log10(std::abs(value))));
  return std::round(value * scale) / scale;
}

template <typename Rows>
void write_intervals(JsonWriter& json, const Rows& rows, int64_t shift) {
  const auto on_axis = [shift](Time time) { return seconds(static_cast<int64_t>(time) + shift); };
  write_values(json, "begin", rows, [&](const auto& row) { return on_axis(row.begin); });
  write_values(json, "end", rows, [&](const auto& row) { return on_axis(row.end); });
}

void write_points(JsonWriter& json, std::span<const Reading> readings, size_t most, int64_t shift) {
  const std::vector<Point> points = analysis::merge_readings(readings, most);
  json.begin_object();
  write_intervals(json, points, shift);
  write_values(json, "mean", points, [](const Point& point) { return shortened(point.value); });
  if (readings.size() > most) {
    write_values(json, "min", points, [](const Point& point) { return shortened(point.min); });
    write_values(json, "max", points, [](const Point& point) { return shortened(point.max); });
  }
  json.end_object();
}

void write_one_series(JsonWriter& json, const gpu::SeriesSummary& summary, size_t most_points,
                      int64_t shift) {
  const Series& series = *summary.series;
  json.begin_object();
  json.field("name", series.name);
  json.field("unit", series.unit);
  json.field("device", series.device);
  json.key("figures").begin_object();
  json.field("min", summary.min);
  json.field("mean", summary.mean);
  json.field("max", summary.max);
  json.end_object();
  write_points(json.key("points"), series.readings, most_points, shift);
  json.end_object();
}

void write_lane(JsonWriter& json, std::span<const Span> lane, int64_t shift) {
  std::map<std::string_view, size_t> numbers;
  std::vector<std::string_view> labels;
  json.begin_object();
  json.field("device", lane.front().device);
  write_intervals(json, lane, shift);
  write_values(json, "label", lane, [&](const Span& span) {
    const auto [entry, is_new] = numbers.try_emplace(span.label, labels.size());
    if (is_new) labels.push_back(span.label);
    return entry->second;
  });
  write_values(json, "labels", labels);
  json.end_object();
}

void write_cause(JsonWriter& json, const analysis::IdleCause& cause, const Profile& profile,
                 FunctionNumbers& numbers) {
  json.field("function", numbers.of(cause.function));
  json.field("isWaiting", cause.is_waiting);
  json.field("waitsIn", cause.waits_in.valid() ? profile.functions[cause.waits_in].name : "");
  json.field("idleShare", shortened(cause.idle_share));
  json.field("busyShare", shortened(cause.busy_share));
  json.field("standsOut", cause.stands_out);
}

}  // namespace

void write_series(JsonWriter& json, const analysis::Timeline& timeline) {
  size_t count = 1;
  for (const TimedSource& source : timeline.sources) count += source.series.size();
  const size_t most_points = std::max(kFewestPoints, kPointsForAllSeries / count);
  json.key("series").begin_array();
  for (const TimedSource& source : timeline.sources) {
    for (const gpu::SeriesSummary& summary : gpu::summarize(source.series, 0).series) {
      write_one_series(json, summary, most_points, source.shift);
    }
  }
  json.end_array();

  json.key("spans").begin_array();
  for (const TimedSource& source : timeline.sources) {
    for (const std::vector<Span>& lane : analysis::span_lanes(source.spans, kMostSpans)) {
      write_lane(json, lane, source.shift);
    }
  }
  json.end_array();
}

void write_gpus(JsonWriter& json, const PageContent& content, FunctionNumbers& numbers) {
  const std::vector<analysis::GpuIdle>& gpus = content.idle.gpus;
  json.field("idleBelow", content.idle.idle_below);
  write_objects(json, "gpus", gpus, [&](const analysis::GpuIdle& gpu) {
    json.field("device", gpu.device);
    json.field("resolution", seconds(gpu.resolution));
    json.field("idle", seconds(gpu.idle.total()));
    json.field("busy", seconds(gpu.busy.total()));
    json.field("unknown", seconds(gpu.unknown));
    write_points(json.key("load"), gpu.load, kPointsForAllLoads / gpus.size() + 1, 0);
    json.key("stretches").begin_object();
    write_intervals(json, gpu.idle.all(), 0);
    json.end_object();
    write_objects(json, "causes", gpu.causes, [&](const analysis::IdleCause& cause) {
      write_cause(json, cause, content.profile, numbers);
    });
    write_values(json, "notes", content.words.idle_notes[&gpu - gpus.data()]);
  });
}

}  // namespace hotline::html
