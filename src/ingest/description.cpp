#include "ingest/description.h"

#include "base/error.h"
#include "base/name_limits.h"
#include "base/words.h"
#include "events/generic_events.h"
#include "tracepoints/formats.h"

namespace hotline::ingest {
namespace {

using perfdata::Attribute;
using perfdata::Features;

// A group's events stand side by side in every row. Those of a larger one are shown apart.
constexpr size_t kLargestGroup = 256;
constexpr uint32_t kHighestCpu = 65535;  // Linux itself stops at 8,192 CPUs.

bool is_clock(const perf_event_attr& attr) {
  return attr.type == PERF_TYPE_SOFTWARE &&
         (attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

BranchFilter branch_filter_of(const Attribute& attribute) {
  if (!attribute.samples(PERF_SAMPLE_BRANCH_STACK)) return BranchFilter::None;
  const uint64_t filter = attribute.attr.branch_sample_type;
  return (filter & PERF_SAMPLE_BRANCH_ANY) != 0 ? BranchFilter::Any : BranchFilter::Some;
}

std::string name_of(const Attribute& attribute, const tracepoints::Formats& formats) {
  if (!attribute.name.empty()) return attribute.name;
  const bool is_tracepoint = attribute.attr.type == PERF_TYPE_TRACEPOINT;
  const std::string traced = is_tracepoint ? formats.name_of(attribute.attr.config) : "";
  return traced.empty() ? events::name_of(attribute.attr) : traced;
}

Event describe_event(const Attribute& attribute, const tracepoints::Formats& formats) {
  const perf_event_attr& attr = attribute.attr;
  Event event;
  event.name = name_of(attribute, formats).substr(0, kLongestEventName);
  event.is_waiting = names_waiting(event.name);
  if (is_clock(attr) || event.is_waiting) event.unit = EventUnit::Nanoseconds;
  if (attr.freq != 0 && attr.sample_freq != 0) event.seconds_per_sample = 1.0 / attr.sample_freq;
  event.has_ip = attribute.samples(PERF_SAMPLE_IP);
  event.has_thread = attribute.samples(PERF_SAMPLE_TID);
  event.has_time = attribute.samples(PERF_SAMPLE_TIME);
  event.has_cpu = attribute.samples(PERF_SAMPLE_CPU);
  event.has_period = attribute.samples(PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ) || attr.freq == 0;
  event.has_stacks =
      attribute.samples(PERF_SAMPLE_CALLCHAIN) || user_stack_of(attr) != UserStack::None;
  event.has_data_address = attribute.samples(PERF_SAMPLE_ADDR);
  event.has_data_source = attribute.samples(PERF_SAMPLE_DATA_SRC);
  event.has_weight = attribute.samples(PERF_SAMPLE_WEIGHT_TYPE);
  event.has_latencies = attribute.samples(PERF_SAMPLE_WEIGHT_STRUCT);
  event.branches = branch_filter_of(attribute);
  if (attr.type == PERF_TYPE_TRACEPOINT) event.tracepoint = attr.config;
  return event;
}

Architecture architecture_of(std::string_view machine) {
  // A recording that lost its description was most likely made where it is being read.
  if (machine.empty()) return kHostArchitecture;
  if (machine == "x86_64") return Architecture::Amd64;
  if (machine == "aarch64" || machine == "arm64") return Architecture::Aarch64;
  if (machine.starts_with("arm")) return Architecture::Arm;
  return machine.ends_with("86") ? Architecture::X86 : Architecture::Other;
}

std::vector<CpuPlace> places_of_cpus(const Features& features) {
  const auto known = [](int32_t id) { return id < 0 ? std::nullopt : std::optional(id); };
  std::vector<CpuPlace> cpus;
  cpus.reserve(features.topology.places.size());
  for (const perfdata::CpuTopology::Place& place : features.topology.places) {
    cpus.push_back({known(place.socket), known(place.die.value_or(-1)), known(place.core)});
  }
  for (const perfdata::NumaNode& node : features.numa_nodes) {
    try {
      for (const uint32_t cpu : parse_cpu_list(node.cpus)) {
        if (cpu > kHighestCpu) return cpus;
        if (cpu >= cpus.size()) cpus.resize(cpu + 1);
        if (cpus[cpu].node) return cpus;  // A CPU has one node, so the rest is damaged.
        cpus[cpu].node = static_cast<int32_t>(node.number);
      }
    } catch (const UsageError&) {
      continue;  // The node of these CPUs stays unknown.
    }
  }
  return cpus;
}

}  // namespace

UserStack user_stack_of(const perf_event_attr& attr) {
  const auto samples = [&](uint64_t fields) { return (attr.sample_type & fields) == fields; };
  if (samples(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)) return UserStack::Memory;
  if (samples(PERF_SAMPLE_BRANCH_STACK) &&
      (attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) != 0) {
    return UserStack::BranchRecords;
  }
  return samples(PERF_SAMPLE_CALLCHAIN) && attr.exclude_callchain_user == 0 ? UserStack::Callchain
                                                                            : UserStack::None;
}

Table<EventId, Event> describe_events(const perfdata::Recording& recording) {
  Table<EventId, Event> events;
  const tracepoints::Formats formats(recording.features().section(perfdata::Feature::TracingData));
  for (const Attribute& attribute : recording.attributes())
    events.add(describe_event(attribute, formats));
  for (const perfdata::EventGroup& group : recording.features().groups) {
    if (group.size > kLargestGroup) continue;
    const size_t end = std::min(size_t{group.leader} + group.size, events.size());
    for (size_t index = group.leader; index < end; ++index) {
      Event& member = events[EventId::at(index)];
      member.group_leader = {group.leader};
      member.group_name = group.name.substr(0, kLongestEventName);
      // A member that the leader's samples read has the leader's fields.
      if (recording.attributes()[group.leader].samples(PERF_SAMPLE_READ)) {
        member.has_stacks = events[member.group_leader].has_stacks;
        member.branches = events[member.group_leader].branches;
      }
    }
  }
  return events;
}

Event describe_event(const Attribute& attribute) {
  return describe_event(attribute, tracepoints::Formats({}));
}

Origin describe_origin(const perfdata::Recording& recording) {
  const Features& features = recording.features();
  Origin origin{.host_name = features.host_name,
                .kernel_release = features.os_release,
                .cpu_model = features.cpu_description,
                .architecture = architecture_of(features.arch),
                .command = features.command_line,
                .cpus = places_of_cpus(features),
                .written_at = recording.written_at()};
  const perf_event_attr& first = recording.attributes()[0].attr;
  if (first.use_clockid != 0) origin.clock_id = first.clockid;
  if (const auto& clock = features.clock) {
    origin.clock_reference = {clock->clock_id, clock->clock_nanos, clock->wall_nanos};
  }
  return origin;
}

}  // namespace hotline::ingest
