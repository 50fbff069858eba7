// What was counted and where, and the raw counts: the meeting point of live counting, recordings
// and aggregation. A counter is an event in one cgroup, and is counted at each of its sites.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/cpu_place.h"
#include "events/event_spec.h"
#include "host/target.h"

namespace hotline::events {

// One CPU or one task; the other is -1.
struct Site {
  int32_t cpu = -1;
  int32_t task = -1;  // An index into CounterSet::tasks.

  auto operator<=>(const Site&) const = default;
};

enum class Availability : uint8_t { Available, NotSupported, NotPermitted };

struct Counter {
  // Its `leader` is a counter's index. Its `first_of_name` is the same in every cgroup.
  EventSpec event;
  std::string cgroup;
  Availability availability = Availability::Available;
  std::string problem;  // Why it is not available, or sees less than was asked, and the fix.
  size_t first_site = 0;
  size_t site_count = 0;
};

struct CounterSet {
  std::vector<Counter> counters;
  std::vector<Site> sites;  // Each counter's in turn, ascending.
  std::vector<host::Task> tasks;
  std::vector<CpuPlace> places;  // By CPU number; read only if something needs them.

  std::span<const Site> sites_of(const Counter& counter) const {
    return std::span(sites).subspan(counter.first_site, counter.site_count);
  }
};

// As the kernel gives it: counted for `running` of the `enabled` nanoseconds.
struct Count {
  uint64_t value = 0;
  uint64_t enabled = 0;
  uint64_t running = 0;
};

// The counts of one interval, or of a whole run.
struct Round {
  uint64_t origin = 0;        // When counting began, on CLOCK_MONOTONIC; only while it goes on.
  uint64_t time = 0;          // Its end, in nanoseconds since counting began.
  uint64_t duration = 0;      // For how long the counters were switched on in it.
  std::vector<Count> counts;  // By site.

  // The part of this running total that came after the `earlier` one.
  Round since(const Round& earlier, const CounterSet& set) const;
};

}  // namespace hotline::events
