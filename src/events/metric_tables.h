// Definitions of metrics and events: the built-in metrics, and tables in the JSON format of perf's
// pmu-events folders.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "events/event_parser.h"

namespace hotline::events {

struct MetricDefinition {
  std::string name;
  std::string groups;  // Separated by semicolons.
  std::string expression;
  std::string unit;
  std::string description;
  double scale = 1;
  std::string pmu;  // The kind of core that it is for, if only one.
  // Its events stand for their values in their units, such as Joules. In perf's tables they stand
  // for raw counts.
  bool takes_units = true;
  bool may_group = true;
};

struct NamedEvent {
  std::string name;
  std::string description;
  DefinedEvent event;
};

struct MetricTables {
  std::vector<MetricDefinition> metrics;  // Of two with one name and PMU, the first holds.
  std::vector<NamedEvent> events;
};

// Each path is a JSON file, or a folder of them. The built-in metrics come last.
MetricTables read_metric_tables(const std::vector<std::string>& paths);

std::vector<MetricDefinition> built_in_metrics();

}  // namespace hotline::events
