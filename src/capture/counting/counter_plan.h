// Lays out which counters there will be, and on which CPUs or tasks, before any is opened.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "events/counters.h"
#include "host/system.h"
#include "host/target.h"

namespace hotline::capture {

struct CountingScope {
  host::Target target;                   // With nothing in it, the workload is counted.
  bool each_thread = false;              // With -a: every task by itself, in place of the CPUs.
  std::vector<std::string> each_cgroup;  // Names or patterns; every event is counted in each.

  bool follows_workload() const { return !target.has_tasks() && !target.is_system_wide(); }
};

// A workload is the one task, and has yet to be given its ids. `places` may be empty.
events::CounterSet plan_counters(const host::System& system,
                                 std::span<const events::EventSpec> events,
                                 const CountingScope& scope, std::vector<CpuPlace> places);

}  // namespace hotline::capture
