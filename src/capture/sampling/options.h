// What the user asked a sampler for, and how perf's options spell it.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/target.h"

namespace hotline::capture {

// Not a round number, so that sampling does not fall into step with a program's own timers.
constexpr uint64_t kDefaultFrequency = 999;
// For "-F max".
constexpr uint64_t kHighestFrequency = UINT64_MAX;

enum class StackSource : uint8_t {
  None,
  Unwound,        // The stack is copied and unwound at once; only the callchain is kept.
  FramePointers,  // The kernel follows them.
  Memory,         // The copy is kept, for whoever reads the recording to unwind.
  BranchRecords,
};

struct CallGraph {
  StackSource source = StackSource::Unwound;
  // Bytes of stack to copy, or for frame pointers the most frames.
  std::optional<uint64_t> size;
};

struct SamplingOptions {
  std::vector<std::string> events;  // The text of each -e.
  host::Target target;
  std::optional<uint64_t> frequency;
  std::optional<uint64_t> period;
  std::optional<CallGraph> call_graph;  // If empty, each event gets what suits it.
  uint64_t branch_filter = 0;           // PERF_SAMPLE_BRANCH_*
  std::optional<uint64_t> ring_bytes;
  clockid_t clock = CLOCK_MONOTONIC;
  bool data_addresses = false;
  bool switch_events = false;
  bool waiting = false;
  bool inherit = true;
  bool starts_enabled = true;
};

// Each throws a UsageError.
CallGraph parse_call_graph(std::string_view text);    // "dwarf,16384"
uint64_t parse_branch_filter(std::string_view text);  // "any_call,u"
clockid_t parse_clock(std::string_view text);         // "monotonic_raw"
uint64_t parse_ring_bytes(std::string_view text);     // "128" pages, or "4M"

}  // namespace hotline::capture
