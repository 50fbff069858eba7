#include "capture/counting/counter_plan.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "host/topology.h"

namespace hotline::capture {
namespace {

using events::Counter;
using events::CounterSet;
using events::EventSpec;

std::vector<Counter> make_counters(const host::System& system, std::span<const EventSpec> events,
                                   const CountingScope& scope) {
  std::vector<Counter> counters;
  if (scope.each_cgroup.empty()) {
    if (scope.target.cgroups.size() > events.size())
      fail_usage(
          "-G names more cgroups than there are events; for each event in each, use "
          "--for-each-cgroup");
    for (size_t i = 0; i < events.size(); ++i) {
      counters.push_back({.event = events[i], .cgroup = std::string(scope.target.cgroup_of(i))});
    }
  }
  std::set<std::string> seen;
  for (const std::string& pattern : scope.each_cgroup) {
    for (const std::string& cgroup : host::match_cgroups(system, pattern)) {
      if (!seen.insert(cgroup).second) continue;
      const size_t first = counters.size();
      for (const EventSpec& event : events) {
        counters.push_back({.event = event, .cgroup = cgroup});
        if (event.leader) counters.back().event.leader = first + *event.leader;
      }
    }
  }
  return counters;
}

void keep_one_for_each_die(const host::System& system, std::vector<CpuPlace>& places,
                           std::vector<uint32_t>& cpus) {
  if (places.empty()) places = host::read_topology(system);
  std::set<std::pair<std::optional<int32_t>, std::optional<int32_t>>> dies;
  std::erase_if(cpus, [&](uint32_t cpu) {
    return cpu < places.size() && !dies.emplace(places[cpu].socket, places[cpu].die).second;
  });
}

}  // namespace

CounterSet plan_counters(const host::System& system, std::span<const EventSpec> events,
                         const CountingScope& scope, std::vector<CpuPlace> places) {
  CounterSet set{.counters = make_counters(system, events, scope), .places = std::move(places)};
  if (scope.follows_workload()) {
    set.tasks.emplace_back();
  } else if (scope.target.has_tasks()) {
    set.tasks = host::target_tasks(system, scope.target);
  } else if (scope.each_thread) {
    set.tasks = host::all_tasks(system);
  }
  const std::vector<uint32_t> wanted = host::target_cpus(system, scope.target);
  for (Counter& counter : set.counters) {
    const EventSpec& event = counter.event;
    if (event.attr.type == PERF_TYPE_SOFTWARE && event.attr.exclude_kernel != 0 &&
        events::happens_only_in_kernel(event)) {
      counter.problem = "always 0, since only user code is counted and this happens in the kernel";
    }
    counter.first_site = set.sites.size();
    if (set.tasks.empty() || event.is_uncore) {
      std::vector<uint32_t> cpus = events::cpus_for(event, wanted);
      if (event.per_package) keep_one_for_each_die(system, set.places, cpus);
      for (const uint32_t cpu : cpus) set.sites.push_back({.cpu = static_cast<int32_t>(cpu)});
    } else {
      for (int32_t task = 0; std::cmp_less(task, set.tasks.size()); ++task) {
        set.sites.push_back({.task = task});
      }
    }
    if (event.tool != events::Tool::None) set.sites.resize(counter.first_site + 1);
    counter.site_count = set.sites.size() - counter.first_site;
  }
  if (set.sites.empty() && !events.empty())
    fail("none of these CPUs has the event '{}'", events[0].name);
  return set;
}

}  // namespace hotline::capture
