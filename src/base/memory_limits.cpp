#include "base/memory_limits.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.h"
#include "base/words.h"

namespace hotline {
namespace {

uint64_t soft_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

// A group is bound by all those above it. In a container, the mount starts further down than the
// path does, and its top is the container's own group.
uint64_t least_up_from(std::string_view group, std::string_view mount, std::string_view file) {
  uint64_t least = UINT64_MAX;
  for (;; group = group.substr(0, group.rfind('/'))) {
    const auto text = read_small_file(fmt::format("{}{}/{}", mount, group, file));
    least = std::min(least, parse_number<uint64_t>(trim(text.value_or(""))).value_or(UINT64_MAX));
    if (!group.starts_with('/')) return least;
  }
}

// Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers.
uint64_t control_group_limit() {
  const std::string groups = read_small_file("/proc/self/cgroup").value_or("");
  uint64_t least = UINT64_MAX;
  for (const std::string_view line : split_words(groups, "\n")) {
    const std::string_view group = line.substr(std::min(line.find('/'), line.size()));
    if (line.starts_with("0::")) {
      least = std::min(least, least_up_from(group, "/sys/fs/cgroup", "memory.max"));
    } else if (line.find(":memory:") != std::string_view::npos) {
      least =
          std::min(least, least_up_from(group, "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
    }
  }
  return least;
}

}  // namespace

uint64_t memory_limit() {
  static const uint64_t limit =
      std::min({static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize(),
                control_group_limit(), soft_limit(RLIMIT_DATA)});
  return limit;
}

uint64_t address_space_limit() { return soft_limit(RLIMIT_AS); }

}  // namespace hotline
