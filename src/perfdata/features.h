// What a recording says about the machine and about itself. A feature that is absent leaves its
// fields empty.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/build_id.h"
#include "perfdata/attributes.h"

namespace hotline::perfdata {

struct BuildIdEntry {
  std::string path;
  BuildId id;
  uint16_t cpu_mode = 0;  // PERF_RECORD_MISC_*

  bool is_kernel() const;
};

struct CpuCount {
  uint32_t available = 0;
  uint32_t online = 0;
};

struct CpuTopology {
  // Each is -1 for a CPU that was offline. Old recordings have no places, or no dies.
  struct Place {
    int32_t core = -1;
    int32_t socket = -1;
    std::optional<int32_t> die;
  };

  // Lists of CPUs, such as "0-3".
  std::vector<std::string> sockets;
  std::vector<std::string> dies;
  std::vector<std::string> cores;
  std::vector<Place> places;  // By CPU number.
};

struct NumaNode {
  uint32_t number = 0;
  uint64_t total_kb = 0;
  uint64_t free_kb = 0;
  std::string cpus;
};

struct CpuCache {
  uint32_t level = 0;
  std::string type;
  std::string size;
  std::string cpus;
};

struct EventGroup {
  std::string name;
  uint32_t leader = 0;  // An event's index; the members follow it.
  uint32_t size = 0;
};

struct Compression {
  uint32_t level = 0;
  uint32_t ratio = 0;
};

struct ClockData {
  int32_t clock_id = 0;
  uint64_t wall_nanos = 0;
  uint64_t clock_nanos = 0;
};

using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct Features {
  std::map<Feature, Bytes> sections;  // All that are present, the unknown ones too.

  std::string host_name;
  std::string os_release;
  std::string version;
  std::string arch;
  std::string cpu_description;
  std::string cpu_id;
  std::optional<CpuCount> cpu_count;
  std::optional<uint64_t> total_memory_kb;
  std::vector<std::string> command_line;
  std::vector<BuildIdEntry> build_ids;
  std::vector<Attribute> described_events;
  std::vector<EventGroup> groups;
  CpuTopology topology;
  std::vector<NumaNode> numa_nodes;
  std::vector<CpuCache> caches;
  std::vector<std::pair<std::string, uint32_t>> pmu_types;
  NamedValues hybrid_cpus;                                            // By PMU.
  std::vector<std::pair<std::string, NamedValues>> pmu_capabilities;  // By PMU.
  std::optional<std::pair<uint64_t, uint64_t>> sample_times;          // The first and the last.
  std::optional<Compression> compression;
  std::optional<uint64_t> clock_resolution_nanos;
  std::optional<ClockData> clock;

  bool has(Feature feature) const { return sections.contains(feature); }
  Bytes section(Feature feature) const { return has(feature) ? sections.at(feature) : Bytes(); }

  // Throws if the section is damaged.
  void add(Feature feature, Bytes bytes);
  void add_build_id(Record entry);
};

}  // namespace hotline::perfdata
