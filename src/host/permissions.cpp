#include "host/permissions.h"

#include <linux/capability.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "host/task_status.h"

namespace hotline::host {
namespace {

uint64_t effective_capabilities(const System& system) {
  const std::string bits = status_field(system, "self", "CapEff:").value_or("");
  return parse_number<uint64_t>(bits, 16).value_or(0);
}

// Root in a container's own user namespace has every capability, and none that perf events heed.
bool in_first_user_namespace(const System& system) {
  const auto map = system.text("/proc/self/uid_map");
  return !map || map->ends_with("4294967295");
}

}  // namespace

Permissions Permissions::read(const System& system) {
  const uint64_t held = in_first_user_namespace(system) ? effective_capabilities(system) : 0;
  const auto has = [held](int capability) { return (held >> capability & 1) != 0; };
  return {
      .paranoid = system.number("/proc/sys/kernel/perf_event_paranoid"),
      .perfmon = has(CAP_PERFMON) || has(CAP_SYS_ADMIN),
      .administrator = has(CAP_SYS_ADMIN),
  };
}

std::string command_to_allow(Privilege wanted) {
  return fmt::format("sudo sysctl kernel.perf_event_paranoid={}", static_cast<int>(wanted));
}

uint64_t descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

uint64_t set_descriptor_limit(uint64_t wanted) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const uint64_t before = std::exchange(limit.rlim_cur, std::min<rlim_t>(wanted, limit.rlim_max));
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return before;
}

}  // namespace hotline::host
