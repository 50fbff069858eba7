// A plan's events, open on every CPU and thread of the target. Where the kernel refuses a detail
// that can be done without, the event is changed to what was really opened.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "capture/sampling/setup/plan.h"
#include "host/perf_event.h"

namespace hotline::capture {

struct OpenEvent : PlannedEvent {
  struct Instance {
    Descriptor file;
    uint32_t cpu = 0;
    int32_t tid = -1;
    uint64_t id = 0;
  };

  std::vector<Instance> instances;

  std::vector<uint64_t> ids() const;
  // Reaches the threads that have inherited it too.
  void set_enabled(bool enabled) const;
  // How many of its records found their ring full; nothing before Linux 6.0.
  std::optional<uint64_t> lost() const;
};

// `tids` holds -1 alone to watch whole CPUs. Appends to the plan's remarks, and throws an Error
// that names the cause and the fix.
std::vector<OpenEvent> open_events(const host::System& system, const host::Target& target,
                                   std::span<const int32_t> tids, Plan& plan);

}  // namespace hotline::capture
