// From the names after -M to formulas, and to the events that those need.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/cpu_place.h"
#include "events/event_parser.h"
#include "events/metric_tables.h"
#include "formula/metric.h"

namespace hotline::events {

struct ChosenMetric {
  MetricDefinition definition;
  formula::Metric formula;
  // For each input of the formula, the event as EventSpec::typed has it.
  std::vector<std::string> events;
  // Its inputs are the first events of those names from this index on.
  size_t first_event = 0;
};

// The machine that is measured, or was recorded.
struct MetricMachine {
  std::span<const CpuPlace> places;
  bool system_wide = false;
  bool core_wide = false;  // Every thread of each core is watched.
  std::function<bool(std::string_view event)> has_event;
  // For the literals that do not follow from the places. It may be empty.
  std::function<std::optional<double>(std::string_view name)> literal;
};

// Each name is that of a metric or a group, in any letter case. Throws a UsageError.
std::vector<ChosenMetric> choose_metrics(const MetricTables& tables,
                                         std::span<const std::string> names,
                                         const MetricMachine& machine);

// Appends the events that the metrics need. With `grouped`, each metric's are counted at the same
// moments if the PMU can; a metric whose events another already has shares them.
void add_metric_events(std::span<ChosenMetric> metrics, bool grouped, EventParser& parser,
                       std::vector<EventSpec>& events);

}  // namespace hotline::events
