// The records of `stat record`. Thread and CPU maps and a configuration come first; then each round
// is a running total for every counter and site, and one StatRound.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/byte_writer.h"
#include "base/cpu_place.h"
#include "perfdata/format.h"

namespace hotline::perfdata {

struct StatBody {
  uint64_t id;
  int32_t cpu;      // -1 on a task. Before Linux 5.17, perf wrote an index into the CPU map.
  uint32_t thread;  // An index into the thread map.
  uint64_t value;
  uint64_t enabled;
  uint64_t running;
};

// Where the counters were not on for all of `time`, ours add a word that perf skips: for how long
// they were.
struct StatRoundBody {
  uint64_t is_final;
  uint64_t time;
};

struct ThreadMapEntry {
  int64_t tid;
  std::array<char, 16> name;
};

enum class StatTerm : uint8_t { Mode, IntervalMillis, Scale, CacheLevel };
enum class EventUpdateKind : uint8_t { Unit, Scale, Name, Cpus };

// In any of its three encodings. -1 stands for "any CPU".
std::vector<int32_t> read_cpu_map(ByteReader reader);
void write_cpu_map(const std::vector<int32_t>& cpus, ByteWriter& out);

// What perf's records have no room for, in a feature that other readers skip.
struct StatNotes {
  static constexpr auto kFeature = static_cast<Feature>(250);

  struct Flags {
    uint32_t family;
    uint8_t availability;
    uint8_t tool;
    uint8_t per_core;
    uint8_t snapshot;
    uint8_t is_uncore;
    uint8_t has_own_cpus;
    uint8_t levels_given;
    uint8_t unused;
  };
  struct Counter {
    Flags flags{};
    std::string typed;
    std::string pmu;
    std::string cgroup;
    std::string problem;
  };

  uint8_t mode = 0;
  uint8_t cache_level = 0;
  std::vector<Counter> counters;
  std::vector<CpuPlace> places;  // Only clusters and caches are kept.

  // Nothing if it is of a version that we do not know. Throws if it is damaged.
  static std::optional<StatNotes> read(Bytes section);
  void write(ByteWriter& out) const;
};

}  // namespace hotline::perfdata
