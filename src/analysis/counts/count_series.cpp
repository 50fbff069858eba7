#include "analysis/counts/count_series.h"

#include <fmt/core.h>

namespace hotline::analysis {

void CountSeries::move_to(Time time) {
  if (time > end_) begin_ = std::exchange(end_, time);
}

void CountSeries::add(Place place, std::string name, std::string unit, double value) {
  if (begin_ == end_) return;
  if (!place.label.empty()) name = fmt::format("{} {}", place.label, name);
  if (!place.cgroup.empty()) name += fmt::format(" in {}", place.cgroup);
  const auto [entry, is_new] = indexes_.try_emplace(name, series_.size());
  if (is_new) series_.push_back({.name = std::move(name), .unit = std::move(unit)});
  std::vector<Reading>& readings = series_[entry->second].readings;
  // An event that was asked for twice is shown once.
  if (readings.empty() || readings.back().end != origin_ + end_) {
    readings.push_back({origin_ + begin_, origin_ + end_, value});
  }
}

void CountSeries::add_count(Place place, std::string_view event, std::string_view unit,
                            double value) {
  const double rate = value * kNanosPerSecond / static_cast<double>(end_ - begin_);
  if (unit == "msec") {
    add(place, std::string(event), "CPUs", rate / 1000);
  } else {
    add(place, std::string(event), unit == "Joules" ? "W" : fmt::format("{}/s", unit), rate);
  }
}

void CountSeries::add_metric(Place place, std::string_view event, std::string_view name,
                             double value) {
  // These follow from the counts, and perf gets them wrong for intervals.
  if (name.empty() || name.ends_with("/sec") || name == "CPUs utilized") return;
  const bool is_percent =
      name.starts_with("of ") || name.ends_with(" idle") || name.starts_with('%');
  if (name.starts_with('%'))
    name.remove_prefix(std::min(name.size(), name.find_first_not_of("% ")));
  const bool needs_event = name.starts_with("of ") || event.find('/') != std::string_view::npos;
  add(place, needs_event ? fmt::format("{} {}", event, name) : std::string(name),
      is_percent ? "%" : "", value);
}

void CountSeries::add_interval(const CountTable& counts, const MetricTable& metrics,
                               const Figures& figures) {
  move_to(figures.time);
  for (const uint32_t row : figures.order) {
    const ShownEvent& event = counts.events()[counts.rows()[row].event];
    const events::EventSpec& spec = event.counter->event;
    const Place place{counts.aggregates()[counts.rows()[row].aggregate].label,
                      event.counter->cgroup};
    if (const std::optional<double> count = figures.rows[row].count; count && spec.snapshot) {
      add(place, event.name, spec.unit, *count * spec.scale);
    } else if (count) {
      add_count(place, event.name, spec.unit, *count * spec.scale);
    }
    for (const uint32_t cell : metrics.cells_of_row(row)) {
      if (!figures.metrics[cell]) continue;
      add_metric(place, event.name, metrics.columns()[metrics.cells()[cell].column].name,
                 *figures.metrics[cell]);
    }
  }
}

}  // namespace hotline::analysis
