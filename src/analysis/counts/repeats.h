// The mean of repeated runs, and how far it can be trusted.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/counts/count_table.h"

namespace hotline::analysis {

// Welford's running mean and variance.
class RunningMean {
 public:
  void add(double value);
  uint64_t count() const { return count_; }
  double mean() const { return mean_; }
  // Of the mean. Unknown below two values.
  std::optional<double> standard_error() const;
  std::optional<double> percent_error() const;

 private:
  uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

class Repeats {
 public:
  void add(const Figures& run);

  const RunningMean& nanos() const { return nanos_; }
  const std::vector<uint64_t>& durations() const { return durations_; }
  // A run in which a row had to give way the whole time takes no part in that row's mean.
  Figures mean() const;

 private:
  struct Row {
    RunningMean count;
    RunningMean enabled;
    RunningMean running;
  };

  std::vector<Row> rows_;
  RunningMean nanos_;
  std::vector<uint64_t> durations_;
};

}  // namespace hotline::analysis
