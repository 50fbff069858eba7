#include "analysis/counts/repeats.h"

#include <cmath>

namespace hotline::analysis {

void RunningMean::add(double value) {
  const double step = value - mean_;
  mean_ += step / static_cast<double>(++count_);
  squares_ += step * (value - mean_);
}

std::optional<double> RunningMean::standard_error() const {
  if (count_ < 2) return std::nullopt;
  return std::sqrt(squares_ / static_cast<double>(count_ - 1) / static_cast<double>(count_));
}

std::optional<double> RunningMean::percent_error() const {
  const std::optional<double> error = standard_error();
  if (!error || *error == 0) return error;
  return 100 * *error / mean_;
}

void Repeats::add(const Figures& run) {
  rows_.resize(run.rows.size());
  for (size_t i = 0; i < rows_.size(); ++i) {
    const RowFigure& figure = run.rows[i];
    // With nothing enabled, its task or cgroup never ran: that run's count is truly 0.
    if (figure.count || figure.enabled == 0) rows_[i].count.add(figure.count.value_or(0));
    rows_[i].enabled.add(static_cast<double>(figure.enabled));
    rows_[i].running.add(static_cast<double>(figure.running));
  }
  nanos_.add(static_cast<double>(run.duration));
  durations_.push_back(run.duration);
}

Figures Repeats::mean() const {
  Figures figures;
  figures.time = figures.duration = std::llround(nanos_.mean());
  for (const Row& row : rows_) {
    RowFigure& figure = figures.rows.emplace_back();
    figure.enabled = std::llround(row.enabled.mean());
    figure.running = std::llround(row.running.mean());
    if (row.running.mean() == 0 && row.count.mean() == 0) continue;
    figure.count = row.count.mean();
    figure.noise = row.count.percent_error();
  }
  return figures;
}

}  // namespace hotline::analysis
