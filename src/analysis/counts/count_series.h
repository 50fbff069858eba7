// Counts over time as Series. A count becomes a rate, because intervals differ in length.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/counts/count_table.h"
#include "analysis/counts/metric_table.h"
#include "profile/series.h"

namespace hotline::analysis {

class CountSeries {
 public:
  // Where a figure was counted; either may be empty.
  struct Place {
    std::string_view label;
    std::string_view cgroup;
  };

  // Added to every time.
  explicit CountSeries(Time origin = 0) : origin_(origin) {}

  // Times must not go back. What is added next is of the interval that ends at `time`.
  void move_to(Time time);
  void add_count(Place place, std::string_view event, std::string_view unit, double value);
  void add_metric(Place place, std::string_view event, std::string_view name, double value);
  void add_interval(const CountTable& counts, const MetricTable& metrics, const Figures& figures);

  std::vector<Series> take() { return std::move(series_); }

 private:
  void add(Place place, std::string name, std::string unit, double value);

  Time origin_;
  Time begin_ = 0;
  Time end_ = 0;
  std::map<std::string, size_t> indexes_;
  std::vector<Series> series_;
};

}  // namespace hotline::analysis
