#include "host/tracefs.h"

#include <unistd.h>

namespace hotline::host {

std::optional<std::string> find_tracefs(const System& system) {
  for (std::string folder : {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"}) {
    if (::access(system.path(folder + "/events").c_str(), R_OK | X_OK) == 0) return folder;
  }
  return std::nullopt;
}

std::string explain_missing_tracefs(const System& system) {
  if (system.text("/proc/mounts").value_or("").find(" tracefs ") == std::string::npos) {
    return "tracefs is not mounted; to mount it: sudo mount -t tracefs nodev /sys/kernel/tracing";
  }
  return "this user may not read tracefs; to allow it: "
         "sudo mount -o remount,mode=750,gid=$(id -g) /sys/kernel/tracing";
}

}  // namespace hotline::host
