// Turns options into the events to open. It asks the kernel nothing, so the plan for any machine
// can be made, and tested, from a description of that machine.
#pragma once

#include <linux/perf_event.h>

#include <string>
#include <vector>

#include "capture/sampling/options.h"
#include "capture/sampling/setup/ring_sizes.h"
#include "events/event_spec.h"
#include "host/system.h"

namespace hotline::capture {

// Every event has these fields, so any record's time and event can be found without a look-up. Only
// the period may be left out, where it is fixed.
constexpr uint64_t kCommonFields = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                   PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;

struct PlannedEvent {
  events::EventSpec spec;  // Its attribute is complete.
  Channel channel = Channel::Samples;
  StackSource stacks = StackSource::None;
  std::string cgroup;
};

struct Plan {
  std::vector<PlannedEvent> events;  // The user's come first, in the user's order.
  RingSizes rings;
  std::vector<std::string> remarks;  // What the user should know before it starts.
};

// `follows_workload`: the events are for a process that has yet to execute its command.
Plan make_plan(const host::System& system, const SamplingOptions& options, bool follows_workload);

// Each attribute's fields that are not zero, a line each.
std::string describe_plan(const Plan& plan);

}  // namespace hotline::capture
