#include "events/event_choice.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/words.h"
#include "events/terms.h"

namespace hotline::events {
namespace {

constexpr auto kDetails = std::to_array<std::string_view>({
    "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
    "L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
    "L1-dcache-prefetches,L1-dcache-prefetch-misses",
});

bool cores_have(EventParser& parser, std::string_view alias) {
  return std::ranges::any_of(
      parser.core_pmus(), [alias](const host::Pmu& pmu) { return pmu.alias(alias).has_value(); });
}

std::string default_events(EventParser& parser, bool system_wide) {
  std::string list = system_wide ? "cpu-clock" : "task-clock";
  list += ",context-switches,cpu-migrations,page-faults,cycles";
  for (const std::string stall : {"stalled-cycles-frontend", "stalled-cycles-backend"}) {
    if (cores_have(parser, stall)) list += "," + stall;
  }
  return list + ",instructions,branches,branch-misses";
}

// Intel's processors state it, or else the older ones have it in their name: "... @ 2.40GHz".
std::optional<double> time_stamp_hertz([[maybe_unused]] const host::System& system) {
#if defined(__x86_64__)
  constexpr unsigned kTimeStampLeaf = 0x15;
  unsigned divisor = 0;
  unsigned factor = 0;
  unsigned crystal = 0;
  unsigned unused = 0;
  __get_cpuid(kTimeStampLeaf, &divisor, &factor, &crystal, &unused);
  if (divisor != 0 && factor != 0 && crystal != 0) return 1.0 * crystal * factor / divisor;
  const std::string text = system.text("/proc/cpuinfo").value_or("");
  const size_t end = text.find("GHz");
  const size_t begin = text.rfind(' ', end) + 1;
  if (const auto gigahertz = parse_number<double>(text.substr(begin, end - begin));
      gigahertz && end != std::string::npos)
    return *gigahertz * 1e9;
#endif
  return std::nullopt;
}

std::optional<double> machine_literal(const host::System& system, EventParser& parser,
                                      std::string_view name) {
  if (name == "system_tsc_freq") return time_stamp_hertz(system);
  if (name == "has_pmem") return system.exists("/sys/firmware/acpi/tables/NFIT") ? 1 : 0;
  if (name != "slots" || parser.core_pmus().size() != 1) return std::nullopt;
  const uint64_t slots =
      host::parse_term_value(parser.core_pmus()[0].capability("slots").value_or("")).value_or(0);
  return slots == 0 ? std::nullopt : std::optional<double>(slots);
}

void add_list(const EventRequest::List& list, EventParser& parser, std::vector<EventSpec>& events) {
  const size_t first = events.size();
  parser.parse(list.text, events);
  for (EventSpec& event : std::span(events).subspan(first)) {
    if (event.typed == events.back().typed) event.filter = list.filter;
  }
}

void add_topdown(uint32_t level, EventParser& parser, bool core_wide, const host::System& system,
                 std::vector<std::string>& metrics) {
  if (!cores_have(parser, "topdown-retiring")) {
    if (!cores_have(parser, "topdown-total-slots")) {
      fail(
          "--topdown: this machine's PMU has no top-down events; for a processor whose metrics "
          "perf's tables define, use --metric-table with -M");
    }
    if (!core_wide && system.number("/sys/devices/system/cpu/smt/active") == 1) {
      fail_usage("--topdown: this processor counts slots for whole cores; add -a --per-core");
    }
  }
  metrics.emplace_back("TopdownL1");
  if (level < 2) return;
  if (!cores_have(parser, "topdown-heavy-ops"))
    fail("--td-level: this machine's PMU has only level 1");
  metrics.emplace_back("TopdownL2");
}

// On a hybrid CPU the large and small cores sort their slots apart, and to different depths.
void give_topdown_to_each_kind(EventParser& parser, std::vector<MetricDefinition>& metrics) {
  if (parser.core_pmus().size() < 2) return;
  std::vector<MetricDefinition> split;
  for (MetricDefinition& metric : metrics) {
    if (!metric.takes_units || !metric.groups.starts_with("Topdown")) {
      split.push_back(std::move(metric));
      continue;
    }
    for (const host::Pmu& pmu : parser.core_pmus()) {
      if (!pmu.alias(metric.groups == "TopdownL2" ? "topdown-heavy-ops" : "topdown-retiring"))
        continue;
      split.push_back(metric);
      split.back().pmu = pmu.name();
    }
  }
  metrics = std::move(split);
}

}  // namespace

EventChoice choose_events(const host::System& system, const EventRequest& request,
                          MetricMachine machine) {
  EventChoice choice;
  if (request.nothing) return choice;
  EventParser parser(system);
  if (!request.core_kind.empty()) parser.keep_to_core_kind(request.core_kind);
  MetricTables tables;
  if (request.has_metrics() || !request.tables.empty()) tables = read_metric_tables(request.tables);
  for (const NamedEvent& named : tables.events) parser.define(named.name, named.event);

  std::vector<EventSpec>& events = choice.events;
  for (const EventRequest::List& list : request.lists) add_list(list, parser, events);
  if (events.empty() && !request.has_metrics())
    parser.parse(default_events(parser, machine.system_wide), events);
  for (size_t level = 0; level < std::min<size_t>(request.detail, kDetails.size()); ++level) {
    parser.parse(kDetails[level], events);
  }
  if (request.one_group) {
    for (EventSpec& event : events) event.leader = 0;
  }

  std::vector<std::string> names = request.metrics;
  if (request.topdown_level > 0)
    add_topdown(request.topdown_level, parser, machine.core_wide, system, names);
  if (request.has_metrics()) give_topdown_to_each_kind(parser, tables.metrics);
  machine.has_event = [&parser](std::string_view event) { return parser.knows(event); };
  machine.literal = [&](std::string_view name) { return machine_literal(system, parser, name); };
  choice.metrics = choose_metrics(tables, names, machine);
  add_metric_events(choice.metrics, request.group_metrics, parser, events);

  for (EventSpec& event : events) {
    if (request.levels.empty() || event.levels_given || event.is_uncore) continue;
    set_levels(event, request.levels);
    event.name = with_modifiers(event.name, request.levels);
  }
  return choice;
}

}  // namespace hotline::events
