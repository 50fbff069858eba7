#include "events/event_spec.h"

#include <algorithm>
#include <iterator>

#include "events/syntax.h"

namespace hotline::events {

void restrict_to_user(EventSpec& event) {
  event.attr.exclude_kernel = 1;
  event.attr.exclude_hv = 1;
  event.name = with_modifiers(event.name, "u");
}

bool happens_only_in_kernel(const EventSpec& event) {
  // System calls and user probes are reported with the user's registers.
  if (event.attr.type == PERF_TYPE_TRACEPOINT) {
    return !event.name.starts_with("syscalls:") && !event.name.starts_with("probe_") &&
           !event.name.starts_with("sdt_");
  }
  return event.attr.type == PERF_TYPE_SOFTWARE &&
         (event.attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
          event.attr.config == PERF_COUNT_SW_CPU_MIGRATIONS ||
          event.attr.config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

bool is_clock(const perf_event_attr& attr) {
  return attr.type == PERF_TYPE_SOFTWARE &&
         (attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

std::vector<uint32_t> cpus_for(const EventSpec& event, const std::vector<uint32_t>& wanted) {
  if (!event.cpus) return wanted;
  std::vector<uint32_t> both;
  std::ranges::set_intersection(*event.cpus, wanted, std::back_inserter(both));
  return both.empty() && event.is_uncore ? *event.cpus : both;
}

}  // namespace hotline::events
