// Opening a perf event, and saying why that failed and what fixes it.
#pragma once

#include <linux/perf_event.h>

#include <string>

#include "base/file.h"
#include "host/permissions.h"
#include "host/system.h"

namespace hotline::host {

inline constexpr const char* kWithoutCounters =
    "this machine has no hardware counters; a virtual machine needs its PMU switched on "
    "(QEMU: -cpu host,pmu=on)";

// What an event watches; -1 means any, or none.
struct EventScope {
  int tid = -1;  // 0 is the calling thread.
  int cpu = -1;
  int group_fd = -1;
  int cgroup_fd = -1;  // In place of a thread; it needs a CPU.
};

// Sets the attribute's size. On failure the descriptor is empty and errno is set.
Descriptor open_perf_event(perf_event_attr attr, const EventScope& scope);

// The kernel or the hardware lacks the event, or one of its settings.
bool means_unsupported(int error);
bool means_not_permitted(int error);

Privilege privilege_needed(const perf_event_attr& attr, const EventScope& scope);

// One line with the cause and, where there is one, the exact fix. It does not name the event:
// print it after "cannot open NAME: ".
std::string explain_open_failure(const System& system, const perf_event_attr& attr,
                                 const EventScope& scope, int error);

}  // namespace hotline::host
