#include "analysis/timeline/points.h"

#include <algorithm>
#include <cmath>

namespace hotline::analysis {

std::vector<Point> merge_readings(std::span<const Reading> readings, size_t most) {
  const size_t per_point = (readings.size() + most - 1) / most;
  std::vector<Point> points;
  size_t merged = 0;
  for (const Reading& reading : readings) {
    if (!std::isfinite(reading.value) || reading.end <= reading.begin) continue;
    if (points.empty() || merged == per_point || points.back().end != reading.begin) {
      points.push_back({reading, reading.value, reading.value});
      merged = 1;
      continue;
    }
    Point& point = points.back();
    point.end = reading.end;
    point.value += (reading.value - point.value) *
                   static_cast<double>(reading.end - reading.begin) /
                   static_cast<double>(point.end - point.begin);
    point.min = std::min(point.min, reading.value);
    point.max = std::max(point.max, reading.value);
    ++merged;
  }
  return points;
}

std::vector<std::vector<Span>> span_lanes(std::span<const Span> spans, size_t most) {
  std::vector<const Span*> ordered;
  ordered.reserve(spans.size());
  Time end = 0;
  for (const Span& span : spans) {
    ordered.push_back(&span);
    end = std::max(end, span.end);
  }
  std::ranges::stable_sort(ordered, {}, &Span::begin);
  const Time shortest = spans.size() > most ? 2 * (end - ordered.front()->begin) / most : 0;

  std::vector<std::vector<Span>> lanes;
  for (const Span* span : ordered) {
    const auto lane = std::ranges::find_if(lanes, [&](const std::vector<Span>& each) {
      return each.back().device == span->device && each.back().end <= span->begin;
    });
    if (lane == lanes.end()) {
      lanes.push_back({*span});
    } else if (Span& last = lane->back(); span->end - last.begin < shortest) {
      last.end = span->end;
      if (last.label != span->label) last.label = "several";
    } else {
      lane->push_back(*span);
    }
  }
  return lanes;
}

}  // namespace hotline::analysis
