#include "host/topology.h"

#include "base/error.h"

namespace hotline::host {
namespace {

// The kernel writes -1 for a level that the machine lacks.
std::optional<int32_t> read_id(const System& system, uint32_t cpu, std::string_view file) {
  const auto id =
      system.number(fmt::format("/sys/devices/system/cpu/cpu{}/topology/{}", cpu, file));
  if (!id || *id < 0 || *id > INT32_MAX) return std::nullopt;
  return static_cast<int32_t>(*id);
}

std::vector<uint32_t> cpus_in(const System& system, const std::string& path) {
  return system.cpu_list(path).value_or(std::vector<uint32_t>());
}

void read_cache(const System& system, uint32_t cpu, const std::string& folder,
                std::vector<CpuPlace>& places) {
  const int64_t level = system.number(folder + "/level").value_or(0);
  if (level < 1 || std::cmp_greater(level, kCacheLevels) || places[cpu].caches[level - 1]) return;
  const std::vector<uint32_t> sharers = cpus_in(system, folder + "/shared_cpu_list");
  for (const uint32_t sharer : sharers) {
    if (sharer < places.size()) places[sharer].caches[level - 1] = sharers.front();
  }
}

}  // namespace

std::vector<uint32_t> online_cpus(const System& system) {
  const char* const path = "/sys/devices/system/cpu/online";
  std::vector<uint32_t> cpus = cpus_in(system, path);
  if (cpus.empty()) fail("cannot read {}; is /sys mounted?", system.path(path));
  return cpus;
}

std::string format_cpu_list(std::span<const uint32_t> cpus) {
  std::string text;
  for (size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", cpus[first]);
    if (last > first) text += fmt::format("-{}", cpus[last]);
  }
  return text;
}

std::vector<CpuPlace> read_topology(const System& system) {
  const std::vector<uint32_t> online = online_cpus(system);
  std::vector<CpuPlace> places(online.back() + 1);
  for (const uint32_t cpu : online) {
    places[cpu].socket = read_id(system, cpu, "physical_package_id");
    places[cpu].die = read_id(system, cpu, "die_id");
    places[cpu].cluster = read_id(system, cpu, "cluster_id");
    places[cpu].core = read_id(system, cpu, "core_id");
  }
  for (const int32_t node : system.list_numbered("/sys/devices/system/node", "node")) {
    const std::string path = fmt::format("/sys/devices/system/node/node{}/cpulist", node);
    for (const uint32_t cpu : cpus_in(system, path)) {
      if (cpu < places.size()) places[cpu].node = node;
    }
  }
  return places;
}

void read_caches(const System& system, std::vector<CpuPlace>& places) {
  for (uint32_t cpu = 0; cpu < places.size(); ++cpu) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu{}/cache", cpu);
    for (const int32_t index : system.list_numbered(folder, "index")) {
      read_cache(system, cpu, fmt::format("{}/index{}", folder, index), places);
    }
  }
}

}  // namespace hotline::host
