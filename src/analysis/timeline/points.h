// Long series and lists of spans, as few enough pieces to plot.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "profile/series.h"

namespace hotline::analysis {

struct Point : Reading {
  double min = 0;
  double max = 0;
};

// About `most` points, each of neighbouring readings. None spans a gap, which stays unknown.
std::vector<Point> merge_readings(std::span<const Reading> readings, size_t most);

// Rows of spans in order of time, each for one device and without overlap. Beyond `most` spans,
// short neighbours are joined and labelled as several.
std::vector<std::vector<Span>> span_lanes(std::span<const Span> spans, size_t most);

}  // namespace hotline::analysis
