// One event that can be opened, as the user's words describe it. It says what to count and nothing
// of how: counting and sampling each add their own fields to a copy of the attribute.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hotline::events {

// Figures that stat measures by itself. No kernel event stands behind them.
enum class Tool : uint8_t { None, DurationTime, UserTime, SystemTime };

// Terms that override, for one event, what the options of a recording say.
struct SamplingTerms {
  std::optional<uint64_t> period;
  std::optional<uint64_t> frequency;
  std::optional<std::string> call_graph;   // "fp", "dwarf", "lbr" or "no"
  std::optional<std::string> branch_type;  // As -j takes it, or "no".
  std::optional<uint64_t> stack_size;
  std::optional<uint64_t> max_stack;
};

struct EventSpec {
  std::string name;   // As output shows it.
  std::string typed;  // As the user wrote it.
  // Type, configuration, breakpoint, the exclude bits, precise_ip, pinned and exclusive.
  perf_event_attr attr{};
  Tool tool = Tool::None;

  std::string pmu;  // Empty where the kernel picks it.
  // The only CPUs that have it: one kind of core, or those that read an uncore PMU.
  std::optional<std::vector<uint32_t>> cpus;
  bool is_uncore = false;  // It cannot follow a task.
  // Events that one name expanded to, on several PMUs, share this: the first one's index.
  size_t first_of_name = 0;

  std::string unit;
  double scale = 1;
  bool per_package = false;
  bool snapshot = false;
  bool per_core = false;

  // The index of its group's first event, which may be itself. A group's events are adjacent.
  std::optional<size_t> leader;
  std::string group_name;
  bool weak_group = false;  // :W, open the events singly if the group cannot be opened.

  bool levels_given = false;  // The user chose among :u, :k and :h.
  bool most_precise = false;  // :P, try precise_ip from 3 down.
  bool sample_read = false;   // :S
  std::optional<bool> inherit;
  std::string filter;  // For PERF_EVENT_IOC_SET_FILTER.
  SamplingTerms sampling;
};

// Leaves out the kernel and says so in the name, for a user who may see no more.
void restrict_to_user(EventSpec& event);

// It happens only inside the kernel, so that leaving the kernel out would always give 0.
bool happens_only_in_kernel(const EventSpec& event);

// cpu-clock or task-clock, which count nanoseconds.
bool is_clock(const perf_event_attr& attr);

// Those of `wanted` that have the event. One CPU reads an uncore event for many, so if none of
// them can, all of its own.
std::vector<uint32_t> cpus_for(const EventSpec& event, const std::vector<uint32_t>& wanted);

}  // namespace hotline::events
