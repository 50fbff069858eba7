#include "events/metric_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/words.h"
#include "events/groups.h"

namespace hotline::events {
namespace {

std::optional<double> literal_of(const MetricMachine& machine, std::string_view name) {
  using Id = std::optional<int32_t>;
  std::set<Id> sockets;
  std::set<std::pair<Id, Id>> dies;
  std::set<std::tuple<Id, Id, Id>> cores;
  size_t cpus = 0;
  for (const CpuPlace& place : machine.places) {
    if (!place.core) continue;
    ++cpus;
    sockets.insert(place.socket);
    dies.emplace(place.socket, place.die);
    cores.emplace(place.socket, place.die, place.core);
  }
  if (name == "target_cpu") return machine.system_wide ? 1 : 0;
  if (name == "core_wide") return machine.core_wide ? 1 : 0;
  if (cpus == 0) return std::nullopt;
  if (name == "smt_on") return cpus > cores.size() ? 1 : 0;
  if (name == "num_cpus") return machine.places.size();
  if (name == "num_cpus_online") return cpus;
  if (name == "num_cores") return cores.size();
  if (name == "num_dies") return dies.size();
  if (name == "num_packages") return sockets.size();
  return machine.literal ? machine.literal(name) : std::nullopt;
}

// A metric for one kind of core means that kind's events.
std::string event_for(const MetricDefinition& metric, const std::string& event) {
  const EventSyntax syntax = parse_event_list(event).front().events.front();
  const auto generic = find_generic_event(syntax.head);
  if (!metric.pmu.starts_with("cpu_") || syntax.has_slashes ||
      (generic && generic->type == PERF_TYPE_SOFTWARE)) {
    return event;
  }
  return fmt::format("{}/{}/{}", metric.pmu, syntax.head, syntax.modifiers);
}

ChosenMetric compile(const MetricDefinition& definition, const MetricTables& tables,
                     const MetricMachine& machine) {
  std::string unknown;
  const formula::MetricContext context{
      .literal =
          [&](std::string_view name) {
            const std::optional<double> value = literal_of(machine, name);
            if (!value) unknown = fmt::format("#{}", name);
            return value;
          },
      .has_event = machine.has_event,
      .metric = [&](std::string_view name) -> std::optional<std::string> {
        if (name == "NaN") return "0 / 0";  // How tables say that a figure is unknown.
        for (const MetricDefinition& other : tables.metrics) {
          const bool in_reach = other.takes_units == definition.takes_units &&
                                (other.pmu.empty() || other.pmu == definition.pmu);
          if (in_reach && same_name(other.name, name)) return other.expression;
        }
        return std::nullopt;
      }};
  try {
    ChosenMetric chosen{definition, formula::Metric(definition.expression, context)};
    for (const formula::MetricInput& input : chosen.formula.inputs()) {
      chosen.events.push_back(event_for(definition, input.event));
    }
    if (definition.expression.find("strcmp_cpuid_str") != std::string::npos)
      unknown = "strcmp_cpuid_str";
    if (!unknown.empty()) fail("it needs {}, which is not known here", unknown);
    return chosen;
  } catch (const Error& error) {
    fail("metric '{}': {}", definition.name, error.what());
  }
}

std::vector<std::string_view> names_of(const MetricDefinition& metric) {
  std::vector<std::string_view> names = split_words(metric.groups, ";");
  names.push_back(metric.name);
  return names;
}

// Each once. The time that passed needs no event, unless nothing else would give the metric a row.
std::vector<std::string> events_to_count(const ChosenMetric& metric) {
  std::vector<std::string> events;
  for (const std::string& event : metric.events) {
    if (event != "duration_time" && std::ranges::count(events, event) == 0) events.push_back(event);
  }
  if (events.empty()) events.emplace_back("duration_time");
  return events;
}

bool put_slots_first(std::vector<std::string>& events, EventParser& parser) {
  const auto found = std::ranges::find_if(events, is_slot_class);
  if (found == events.end()) return false;
  const size_t slash = found->find('/');
  const std::string leader =
      slash == std::string::npos ? "slots" : found->substr(0, slash) + "/slots/";
  if (!parser.knows(leader)) return false;
  const auto slots = std::ranges::find_if(events, [](const std::string& name) {
    return same_name(name, "slots") || same_name(name, "topdown.slots") ||
           same_name(name, "cpu_core/topdown.slots/");
  });
  if (slots == events.end()) {
    events.insert(events.begin(), leader);
  } else {
    std::rotate(events.begin(), slots, slots + 1);
  }
  return true;
}

void append_events(const MetricDefinition& metric, std::vector<std::string> names, bool grouped,
                   EventParser& parser, std::vector<EventSpec>& events) {
  grouped = put_slots_first(names, parser) || (grouped && metric.may_group);
  const std::string list = fmt::format("{}", fmt::join(names, ","));
  try {
    parser.parse(grouped && names.size() > 1 ? "{" + list + "}:W" : list, events);
  } catch (const UsageError& error) {
    fail("metric '{}' cannot be counted here: {}", metric.name, error.what());
  }
}

}  // namespace

std::vector<ChosenMetric> choose_metrics(const MetricTables& tables,
                                         std::span<const std::string> names,
                                         const MetricMachine& machine) {
  std::vector<ChosenMetric> chosen;
  std::set<std::pair<std::string_view, std::string_view>> taken;
  for (const std::string& name : names) {
    std::vector<std::string_view> others;
    bool found = false;
    for (const MetricDefinition& metric : tables.metrics) {
      const std::vector<std::string_view> own = names_of(metric);
      others.insert(others.end(), own.begin(), own.end());
      if (std::ranges::none_of(own, [&](auto known) { return same_name(known, name); })) continue;
      found = true;
      if (taken.emplace(metric.name, metric.pmu).second)
        chosen.push_back(compile(metric, tables, machine));
    }
    if (found) continue;
    const std::string hint = suggest_nearest(name, others);
    fail_usage("unknown metric '{}'{}", name, hint.empty() ? "; see hotline list metric" : hint);
  }
  return chosen;
}

void add_metric_events(std::span<ChosenMetric> metrics, bool grouped, EventParser& parser,
                       std::vector<EventSpec>& events) {
  std::vector<std::set<std::string>> needs;
  for (const ChosenMetric& metric : metrics) {
    const std::vector<std::string> names = events_to_count(metric);
    needs.emplace_back(names.begin(), names.end());
  }
  std::vector<std::optional<size_t>> starts(metrics.size());
  for (size_t m = 0; m < metrics.size(); ++m) {
    size_t owner = m;  // The first of the largest sets that hold this one.
    for (size_t other = 0; other < metrics.size(); ++other) {
      const bool better = needs[other].size() > needs[owner].size() ||
                          (needs[other].size() == needs[owner].size() && other < owner);
      if (better && std::ranges::includes(needs[other], needs[m])) owner = other;
    }
    if (!starts[owner]) {
      starts[owner] = events.size();
      append_events(metrics[owner].definition, events_to_count(metrics[owner]), grouped, parser,
                    events);
    }
    metrics[m].first_event = *starts[owner];
  }
}

}  // namespace hotline::events
