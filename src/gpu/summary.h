// The length of a run, and the range and mean of each of its series.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "profile/series.h"

namespace hotline::gpu {

struct SeriesSummary {
  const Series* series = nullptr;
  double min = 0;
  double max = 0;
  double mean = 0;  // Weighted by time, over the time that has readings.
  // The mean in each equal part of the run, from 0 to 1 (100% or the maximum); empty if unknown.
  std::vector<std::optional<double>> plot;
};

struct Summary {
  Time duration = 0;
  std::vector<SeriesSummary> series;  // By device; its own before those of its processes.
};

Summary summarize(std::span<const Series> series, size_t plot_width);

// The mean of the readings, weighted by how much of each lies in [begin, end).
std::optional<double> mean_between(std::span<const Reading> readings, Time begin, Time end);

}  // namespace hotline::gpu
