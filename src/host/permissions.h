// What this user may measure. These predict the kernel's answer, which alone decides: security
// modules and system call filters can refuse more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/system.h"

namespace hotline::host {

// The highest perf_event_paranoid at which an ordinary user may do each thing.
enum class Privilege : int8_t { RawTracepoints = -1, WholeCpus = 0, Kernel = 1, OwnCode = 2 };

struct Permissions {
  std::optional<int32_t> paranoid;  // Nothing if the kernel has no perf events.
  bool perfmon = false;             // CAP_PERFMON or CAP_SYS_ADMIN, in the first user namespace.
  bool administrator = false;       // The latter.

  static Permissions read(const System& system);

  bool allows(Privilege wanted) const {
    return paranoid && (perfmon || *paranoid <= static_cast<int32_t>(wanted));
  }
};

// The command that grants it: "sudo sysctl kernel.perf_event_paranoid=1".
std::string command_to_allow(Privilege wanted);

// The soft limit on open descriptors.
uint64_t descriptor_limit();
// Sets it, or as much of it as the hard limit allows, and returns what it was before.
uint64_t set_descriptor_limit(uint64_t wanted);
inline uint64_t raise_descriptor_limit() { return set_descriptor_limit(UINT64_MAX); }

}  // namespace hotline::host
