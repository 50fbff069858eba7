#include "perfdata/writing/feature_encoding.h"

#include "perfdata/writing/records.h"

namespace hotline::perfdata {
namespace {

using Sections = std::map<Feature, ByteWriter>;

void put(ByteWriter& out, const std::string& text) {
  // perf assumes this padding when it works out whether the topology has ids after its lists.
  const size_t padded = (text.size() / 64 + 1) * 64;
  out.u32(padded);
  out.append(as_bytes(text));
  out.zeros(padded - text.size());
}

void put(ByteWriter& out, const std::pair<std::string, std::string>& named_value) {
  put(out, named_value.first);
  put(out, named_value.second);
}

void put(ByteWriter& out, const std::pair<std::string, uint32_t>& pmu_type) {
  out.u32(pmu_type.second);
  put(out, pmu_type.first);
}

void put(ByteWriter& out, const EventGroup& group) {
  put(out, group.name);
  out.u32(group.leader);
  out.u32(group.size);
}

void put(ByteWriter& out, const NumaNode& node) {
  out.u32(node.number);
  out.u64(node.total_kb);
  out.u64(node.free_kb);
  put(out, node.cpus);
}

template <typename Item>
void put(ByteWriter& out, const std::vector<Item>& items) {
  out.u32(items.size());
  for (const Item& item : items) put(out, item);
}

void put_events(ByteWriter& out, const std::vector<Attribute>& events) {
  out.u32(events.size());
  out.u32(sizeof(perf_event_attr));
  for (const Attribute& event : events) {
    out.write(event.attr);
    out.u32(event.ids.size());
    put(out, event.name);
    out.append(std::as_bytes(std::span(event.ids)));
  }
}

void put_build_id(ByteWriter& out, const BuildIdEntry& entry) {
  constexpr int32_t kHost = -1;
  const size_t start = begin_record(out, RecordType::BuildId, entry.cpu_mode | kMiscBuildIdSize);
  out.write(kHost);
  out.append(entry.id.bytes());
  out.zeros(BuildId::kMaxSize - entry.id.bytes().size());
  out.u32(entry.id.bytes().size());
  out.c_string(entry.path);
  end_record(out, start);
}

void put_topology(ByteWriter& out, const CpuTopology& topology) {
  put(out, topology.sockets);
  put(out, topology.cores);
  for (const CpuTopology::Place& place : topology.places) {
    out.write(place.core);
    out.write(place.socket);
  }
  if (topology.dies.empty()) return;
  put(out, topology.dies);
  for (const CpuTopology::Place& place : topology.places) out.write(place.die.value_or(-1));
}

// The one PMU of a machine that is not hybrid has a feature of its own.
void add_pmu_capabilities(const Features& features, Sections& sections) {
  const auto& pmus = features.pmu_capabilities;
  if (pmus.empty()) return;
  if (pmus.size() == 1 && pmus[0].first == "cpu") {
    put(sections[Feature::CpuPmuCapabilities], pmus[0].second);
    return;
  }
  ByteWriter& out = sections[Feature::PmuCapabilities];
  out.u32(pmus.size());
  for (const auto& [name, capabilities] : pmus) {
    put(out, capabilities);
    put(out, name);
  }
}

void add_numbers(const Features& features, Sections& sections) {
  if (features.cpu_count) sections[Feature::CpuCount].write(*features.cpu_count);
  if (features.total_memory_kb) sections[Feature::TotalMemory].u64(*features.total_memory_kb);
  if (const auto& times = features.sample_times) {
    sections[Feature::SampleTime].write(std::array{times->first, times->second});
  }
  if (const auto& resolution = features.clock_resolution_nanos) {
    sections[Feature::ClockResolution].u64(*resolution);
  }
  if (const auto& clock = features.clock) {
    constexpr int32_t kVersion = 1;
    sections[Feature::ClockData].write(std::array{kVersion, clock->clock_id});
    sections[Feature::ClockData].write(std::array{clock->wall_nanos, clock->clock_nanos});
  }
  if (const auto& compression = features.compression) {
    constexpr uint32_t kVersion = 0;
    constexpr uint32_t kZstd = 1;
    sections[Feature::Compressed].write(
        std::array{kVersion, kZstd, compression->level, compression->ratio, kLargestInflation});
  }
}

}  // namespace

Sections encode_features(const Features& features) {
  Sections sections;
  for (const auto& [feature, bytes] : features.sections) sections[feature].append(bytes);
  const auto add = [&](Feature feature, const auto& field) {
    if (!field.empty()) put(sections[feature], field);
  };
  add(Feature::HostName, features.host_name);
  add(Feature::OsRelease, features.os_release);
  add(Feature::Version, features.version);
  add(Feature::Arch, features.arch);
  add(Feature::CpuDescription, features.cpu_description);
  add(Feature::CpuId, features.cpu_id);
  add(Feature::CommandLine, features.command_line);
  add(Feature::GroupDescription, features.groups);
  add(Feature::NumaTopology, features.numa_nodes);
  add(Feature::PmuMappings, features.pmu_types);
  add(Feature::HybridTopology, features.hybrid_cpus);
  add_numbers(features, sections);
  add_pmu_capabilities(features, sections);
  put_events(sections[Feature::EventDescription], features.described_events);
  if (!features.topology.places.empty()) {
    put_topology(sections[Feature::CpuTopology], features.topology);
  }
  for (const BuildIdEntry& entry : features.build_ids) {
    put_build_id(sections[Feature::BuildId], entry);
  }
  return sections;
}

}  // namespace hotline::perfdata
