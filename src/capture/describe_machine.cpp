#include "capture/describe_machine.h"

#include <fmt/core.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <fstream>
#include <map>

#include "base/file.h"
#include "base/words.h"
#include "host/clock.h"
#include "host/pmu.h"
#include "host/topology.h"

namespace hotline::capture {
namespace {

using perfdata::Features;

// Only the first CPU's: the kernel works for each one that is read.
std::map<std::string, std::string> read_cpu_facts(const host::System& system) {
  std::map<std::string, std::string> facts;
  std::ifstream file(system.path("/proc/cpuinfo"));
  for (std::string text; std::getline(file, text) && !text.empty();) {
    const std::string_view line = text;
    const size_t colon = line.find(':');
    facts.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  return facts;
}

void describe_processor(const host::System& system, Features& features) {
  std::map<std::string, std::string> facts = read_cpu_facts(system);
  features.cpu_description = facts["model name"];
  features.cpu_id =
      facts.contains("vendor_id")
          ? fmt::format("{},{},{},{}", facts["vendor_id"], facts["cpu family"], facts["model"],
                        facts["stepping"])
          : system.text("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1").value_or("");
}

// A list of CPUs for each distinct key.
template <typename Key>
std::vector<std::string> sibling_lists(std::span<const CpuPlace> places,
                                       std::span<const uint32_t> online, Key key_of) {
  std::map<decltype(key_of(places[0])), std::vector<uint32_t>> groups;
  for (const uint32_t cpu : online) groups[key_of(places[cpu])].push_back(cpu);
  std::vector<std::string> lists;
  lists.reserve(groups.size());
  for (const auto& [key, cpus] : groups) lists.push_back(host::format_cpu_list(cpus));
  return lists;
}

// "Node 0 MemTotal:   16384 kB"
uint64_t kilobytes_in(std::string_view meminfo, std::string_view name) {
  const size_t at = meminfo.find(name);
  if (at == std::string_view::npos) return 0;
  const std::string_view rest = meminfo.substr(at + name.size());
  return parse_number<uint64_t>(trim(rest.substr(0, rest.find('k')))).value_or(0);
}

void describe_topology(const host::System& system, Features& features) {
  const std::vector<uint32_t> online = host::online_cpus(system);
  const std::vector<CpuPlace> places = host::read_topology(system);
  features.cpu_count = {static_cast<uint32_t>(places.size()), static_cast<uint32_t>(online.size())};
  perfdata::CpuTopology& topology = features.topology;
  topology.sockets = sibling_lists(places, online, [](const CpuPlace& at) { return at.socket; });
  topology.dies = sibling_lists(places, online,
                                [](const CpuPlace& at) { return std::pair(at.socket, at.die); });
  topology.cores = sibling_lists(
      places, online, [](const CpuPlace& at) { return std::tuple(at.socket, at.die, at.core); });
  for (const CpuPlace& place : places) {
    topology.places.push_back({place.core.value_or(-1), place.socket.value_or(-1), place.die});
  }
  for (const int32_t node : system.list_numbered("/sys/devices/system/node", "node")) {
    const std::string folder = fmt::format("/sys/devices/system/node/node{}/", node);
    const std::string memory = system.text(folder + "meminfo").value_or("");
    features.numa_nodes.push_back({static_cast<uint32_t>(node), kilobytes_in(memory, "MemTotal:"),
                                   kilobytes_in(memory, "MemFree:"),
                                   system.text(folder + "cpulist").value_or("")});
  }
}

void describe_pmus(const host::System& system, Features& features) {
  for (const std::string& name : host::Pmu::names(system)) {
    if (const auto pmu = host::Pmu::find(system, name)) {
      features.pmu_types.emplace_back(name, pmu->type());
    }
  }
  const std::vector<host::Pmu> cores = host::Pmu::cores(system);
  for (const host::Pmu& pmu : cores) {
    if (cores.size() > 1 && pmu.cpus()) {
      features.hybrid_cpus.emplace_back(pmu.name(), host::format_cpu_list(*pmu.cpus()));
    }
    perfdata::NamedValues capabilities;
    for (const std::string& name :
         system.list(fmt::format("/sys/bus/event_source/devices/{}/caps", pmu.name()))) {
      capabilities.emplace_back(name, pmu.capability(name).value_or(""));
    }
    if (!capabilities.empty()) features.pmu_capabilities.emplace_back(pmu.name(), capabilities);
  }
}

std::vector<std::string> own_command_line() {
  const std::string text = read_small_file("/proc/self/cmdline").value_or("");
  std::vector<std::string> words;
  for (size_t at = 0; at < text.size(); at += words.back().size() + 1) {
    words.emplace_back(text.c_str() + at);
  }
  return words;
}

}  // namespace

Features describe_machine(const host::System& system, clockid_t clock) {
  Features features;
  utsname names{};
  ::uname(&names);
  features.host_name = names.nodename;
  features.os_release = names.release;
  features.arch = names.machine;
  features.version = "hotline " HOTLINE_VERSION;
  features.command_line = own_command_line();
  struct sysinfo memory{};
  ::sysinfo(&memory);
  features.total_memory_kb = uint64_t{memory.totalram} * memory.mem_unit / 1024;
  describe_processor(system, features);
  describe_topology(system, features);
  describe_pmus(system, features);

  timespec resolution{};
  ::clock_getres(clock, &resolution);
  features.clock_resolution_nanos = resolution.tv_nsec;
  features.clock = {clock, host::now(CLOCK_REALTIME), host::now(clock)};
  return features;
}

}  // namespace hotline::capture
