#include "text/recording/header.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

#include "base/printable.h"
#include "text/recording/attribute_text.h"
#include "text/recording/event_list.h"

namespace hotline::text {
namespace {

using perfdata::Feature;

std::tm local_time(uint64_t wall_nanos) {
  return fmt::localtime(static_cast<std::time_t>(wall_nanos / kNanosPerSecond));
}

std::string seconds(uint64_t nanos) {
  return fmt::format("{}.{:06}", nanos / kNanosPerSecond, nanos % kNanosPerSecond / 1000);
}

std::string_view clock_name(int32_t id) {
  switch (id) {
    case CLOCK_REALTIME:
      return "realtime";
    case CLOCK_MONOTONIC:
      return "monotonic";
    case CLOCK_MONOTONIC_RAW:
      return "monotonic_raw";
    case CLOCK_BOOTTIME:
      return "boottime";
    case CLOCK_TAI:
      return "tai";
    default:
      return "unknown";
  }
}

class HeaderWriter {
 public:
  HeaderWriter(const perfdata::Recording& recording, const Table<EventId, Event>& events,
               bool in_full, TextBuffer& out)
      : recording_(recording),
        features_(recording.features()),
        events_(events),
        in_full_(in_full),
        out_(out) {}

  void write() {
    line("========");
    write_file();
    write_machine();
    write_events();
    write_topology();
    write_pmus_and_groups();
    write_caches();
    write_times();
    write_capabilities();
    write_missing();
    line("========");
    out_.put("#\n");
  }

 private:
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    out_.format("# {}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
  }

  void text_line(Feature feature, std::string_view label, const std::string& value) {
    if (features_.has(feature)) line("{} : {}", label, value);
  }

  // Whether to print a long feature; if not, it is mentioned.
  bool shows(Feature feature) {
    if (features_.has(feature) && !in_full_) {
      line("{} info available, use -I to display", name_of(feature));
    }
    return features_.has(feature) && in_full_;
  }

  void write_file() {
    if (const auto written = recording_.written_at()) {
      line("captured on    : {:%a %b %e %T %Y}", local_time(*written));
    }
    const perfdata::Section data = recording_.header().data;
    line("header version : {}", recording_.header().magic.back() == '2' ? 1 : 0);
    line("data offset    : {}", data.offset);
    line("data size      : {}", data.size);
    line("feat offset    : {}", data.offset + data.size);
  }

  void write_machine() {
    text_line(Feature::HostName, "hostname", features_.host_name);
    text_line(Feature::OsRelease, "os release", features_.os_release);
    text_line(Feature::Version, "perf version", features_.version);
    text_line(Feature::Arch, "arch", features_.arch);
    if (const auto& count = features_.cpu_count) {
      line("nrcpus online : {}", count->online);
      line("nrcpus avail : {}", count->available);
    }
    text_line(Feature::CpuDescription, "cpudesc", features_.cpu_description);
    text_line(Feature::CpuId, "cpuid", features_.cpu_id);
    if (features_.total_memory_kb) line("total memory : {} kB", *features_.total_memory_kb);
    text_line(Feature::CommandLine, "cmdline",
              fmt::format("{} ", fmt::join(features_.command_line, " ")));
  }

  void write_events() {
    for (const EventId id : events_.ids()) {
      const perfdata::Attribute& attribute = recording_.attributes()[id.value];
      const std::string ids = attribute.ids.empty()
                                  ? ""
                                  : fmt::format(", id = {{ {} }}", fmt::join(attribute.ids, ", "));
      line("event : name = {}, {}, {}", events_[id].name, ids,
           attribute_text(attribute, features_, " = "));
    }
  }

  void write_topology() {
    if (shows(Feature::CpuTopology)) {
      const perfdata::CpuTopology& topology = features_.topology;
      for (const std::string& cpus : topology.sockets) line("sibling sockets : {}", cpus);
      for (const std::string& cpus : topology.dies) line("sibling dies    : {}", cpus);
      for (const std::string& cpus : topology.cores) line("sibling threads : {}", cpus);
      for (size_t cpu = 0; cpu < topology.places.size(); ++cpu) {
        const auto& [core, socket, die] = topology.places[cpu];
        line("CPU {}: Core ID {}, {}Socket ID {}", cpu, core,
             die ? fmt::format("Die ID {}, ", *die) : "", socket);
      }
    }
    if (!shows(Feature::NumaTopology)) return;
    for (const perfdata::NumaNode& node : features_.numa_nodes) {
      line("node{} meminfo  : total = {} kB, free = {} kB", node.number, node.total_kb,
           node.free_kb);
      line("node{} cpu list : {}", node.number, node.cpus);
    }
  }

  void write_pmus_and_groups() {
    if (features_.has(Feature::BranchStack)) line("contains samples with branch stack");
    std::vector<std::string> pmus;
    pmus.reserve(features_.pmu_types.size());
    for (const auto& [name, type] : features_.pmu_types) {
      pmus.push_back(fmt::format("{} = {}", name, type));
    }
    if (!pmus.empty()) line("pmu mappings: {}", fmt::join(pmus, ", "));
    for (const EventId id : events_.ids()) {
      if (events_[id].group_leader == id) line("group: {}", group_text(events_, id));
    }
    if (features_.has(Feature::Auxtrace)) line("contains AUX area data (e.g. instruction trace)");
    if (features_.has(Feature::Stat)) line("contains stat data");
  }

  void write_caches() {
    if (!shows(Feature::Cache)) return;
    line("CPU cache info:");
    for (const perfdata::CpuCache& cache : features_.caches) {
      line(" L{} {:<15} {:>8} [{}]", cache.level, cache.type, cache.size, cache.cpus);
    }
  }

  void write_times() {
    // A recorder that did not look at its samples writes zeros here.
    if (const auto& times = features_.sample_times; times && times->second != 0) {
      line("time of first sample : {}", seconds(times->first));
      line("time of last sample : {}", seconds(times->second));
      line("sample duration : {:10.3f} ms",
           static_cast<double>(times->second - times->first) / 1e6);
    }
    if (const auto& zstd = features_.compression) {
      line("compressed : Zstd, level = {}, ratio = {}", zstd->level, zstd->ratio);
    }
    if (const auto& clock = features_.clock) {
      const std::string_view name = clock_name(clock->clock_id);
      line("clockid: {} ({})", name, clock->clock_id);
      line("reference time: {:%F %T}.{:06} = {} (TOD) = {}.{:09} ({})",
           local_time(clock->wall_nanos), clock->wall_nanos % kNanosPerSecond / 1000,
           seconds(clock->wall_nanos), clock->clock_nanos / kNanosPerSecond,
           clock->clock_nanos % kNanosPerSecond, name);
    }
  }

  void write_capabilities() {
    if (shows(Feature::HybridTopology)) {
      line("hybrid cpu system:");
      for (const auto& [pmu, cpus] : features_.hybrid_cpus) line("{} cpu list : {}", pmu, cpus);
    }
    for (const auto& [pmu, capabilities] : features_.pmu_capabilities) {
      std::vector<std::string> all;
      all.reserve(capabilities.size());
      for (const auto& [name, value] : capabilities)
        all.push_back(fmt::format("{}={}", name, value));
      if (all.empty()) all.emplace_back("not available");
      line("{} pmu capabilities: {}", pmu, fmt::join(all, ", "));
    }
  }

  void write_missing() {
    std::string missing;
    for (uint8_t number = 1; !name_of(Feature{number}).empty(); ++number) {
      if (!features_.has(Feature{number})) missing += fmt::format("{} ", name_of(Feature{number}));
    }
    line("missing features: {}", missing);
  }

  const perfdata::Recording& recording_;
  const perfdata::Features& features_;
  const Table<EventId, Event>& events_;
  bool in_full_;
  TextBuffer& out_;
};

}  // namespace

void write_header(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                  bool in_full, TextBuffer& out) {
  HeaderWriter(recording, events, in_full, out).write();
}

}  // namespace hotline::text
