#include "perfdata/features.h"

#include <algorithm>

#include "base/error.h"
#include "base/path.h"

namespace hotline::perfdata {
namespace {

std::string read_string(ByteReader& reader) {
  return std::string(reader.padded_string(reader.u32()));
}

// A count and that many items. Each item consumes bytes, so a false count soon runs out of them.
template <typename ReadItem>
auto read_list(ByteReader& reader, ReadItem read_item) {
  std::vector<decltype(read_item(reader))> items;
  for (uint32_t count = reader.u32(); count > 0; --count) items.push_back(read_item(reader));
  return items;
}

std::pair<std::string, std::string> read_named_value(ByteReader& reader) {
  return {read_string(reader), read_string(reader)};
}

std::vector<Attribute> read_event_descriptions(ByteReader& reader) {
  const uint32_t count = reader.u32();
  const uint32_t attribute_size = reader.u32();
  std::vector<Attribute> events;
  while (events.size() < count) {
    Attribute& event = events.emplace_back(reader.take(attribute_size));
    const uint32_t id_count = reader.u32();
    event.name = read_string(reader);
    while (event.ids.size() < id_count) event.ids.push_back(reader.u64());
  }
  return events;
}

// The section grew twice, and only its size tells which form it has. A pipe pads it to 8 bytes.
CpuTopology read_topology(ByteReader& reader, uint32_t cpu_count) {
  constexpr size_t kLongestPadding = 7;
  CpuTopology topology;
  topology.sockets = read_list(reader, read_string);
  topology.cores = read_list(reader, read_string);
  if (reader.remaining() <= kLongestPadding) return topology;
  while (topology.places.size() < cpu_count) {
    topology.places.push_back({.core = reader.read<int32_t>(), .socket = reader.read<int32_t>()});
  }
  if (reader.remaining() <= kLongestPadding || cpu_count == 0) return topology;
  topology.dies = read_list(reader, read_string);
  for (CpuTopology::Place& place : topology.places) place.die = reader.read<int32_t>();
  return topology;
}

NumaNode read_numa_node(ByteReader& reader) {
  return {reader.u32(), reader.u64(), reader.u64(), read_string(reader)};
}

CpuCache read_cache(ByteReader& reader) {
  const uint32_t level = reader.u32();
  reader.skip(3 * sizeof(uint32_t));  // Line size, sets and ways.
  return {level, read_string(reader), read_string(reader), read_string(reader)};
}

EventGroup read_group(ByteReader& reader) {
  return {read_string(reader), reader.u32(), reader.u32()};
}

std::vector<EventGroup> read_groups(ByteReader& reader) {
  std::vector<EventGroup> groups = read_list(reader, read_group);
  const auto overlap = [](const EventGroup& first, const EventGroup& second) {
    return uint64_t{first.leader} + first.size > second.leader;
  };
  if (std::ranges::adjacent_find(groups, overlap) != groups.end()) fail("its groups overlap");
  return groups;
}

std::pair<std::string, uint32_t> read_pmu_type(ByteReader& reader) {
  const uint32_t type = reader.u32();
  return {read_string(reader), type};
}

std::pair<std::string, NamedValues> read_pmu_capabilities(ByteReader& reader) {
  NamedValues capabilities = read_list(reader, read_named_value);
  return {read_string(reader), std::move(capabilities)};
}

void read_build_ids(ByteReader& reader, Features& features) {
  while (reader.remaining() >= sizeof(RecordHeader)) {
    const Record entry(reader.rest().data());
    reader.skip(std::max(entry.size(), sizeof(RecordHeader)));
    if (entry.size() < sizeof(RecordHeader)) fail("a build id entry has no size");
    features.add_build_id(entry);
  }
}

std::string* text_field(Features& features, Feature feature) {
  switch (feature) {
    case Feature::HostName:
      return &features.host_name;
    case Feature::OsRelease:
      return &features.os_release;
    case Feature::Version:
      return &features.version;
    case Feature::Arch:
      return &features.arch;
    case Feature::CpuDescription:
      return &features.cpu_description;
    case Feature::CpuId:
      return &features.cpu_id;
    default:
      return nullptr;
  }
}

}  // namespace

bool BuildIdEntry::is_kernel() const {
  // Where the recorder found a vmlinux, it lists the kernel under that file's path.
  const std::string_view file = base_name(path);
  return cpu_mode == PERF_RECORD_MISC_KERNEL && (file == kKernelPath || file.starts_with("vmlinu"));
}

void Features::add(Feature feature, Bytes bytes) {
  sections[feature] = bytes;
  if (bytes.empty()) return;
  ByteReader reader(bytes, "the section");
  if (std::string* const text = text_field(*this, feature)) *text = read_string(reader);
  switch (feature) {
    case Feature::BuildId:
      read_build_ids(reader, *this);
      break;
    case Feature::CpuCount:
      cpu_count = {reader.u32(), reader.u32()};
      break;
    case Feature::TotalMemory:
      total_memory_kb = reader.u64();
      break;
    case Feature::CommandLine:
      command_line = read_list(reader, read_string);
      break;
    case Feature::EventDescription:
      described_events = read_event_descriptions(reader);
      break;
    case Feature::CpuTopology:
      topology = read_topology(reader, cpu_count.value_or(CpuCount()).available);
      break;
    case Feature::NumaTopology:
      numa_nodes = read_list(reader, read_numa_node);
      break;
    case Feature::PmuMappings:
      pmu_types = read_list(reader, read_pmu_type);
      break;
    case Feature::GroupDescription:
      groups = read_groups(reader);
      break;
    case Feature::Cache:
      if (reader.u32() == 1) caches = read_list(reader, read_cache);  // The only version.
      break;
    case Feature::SampleTime:
      sample_times = std::pair{reader.u64(), reader.u64()};
      break;
    case Feature::ClockResolution:
      clock_resolution_nanos = reader.u64();
      break;
    case Feature::Compressed:
      reader.skip(2 * sizeof(uint32_t));  // Version and type.
      compression = {reader.u32(), reader.u32()};
      break;
    case Feature::CpuPmuCapabilities:
      pmu_capabilities.emplace_back("cpu", read_list(reader, read_named_value));
      break;
    case Feature::ClockData:
      if (reader.u32() == 1) clock = {reader.read<int32_t>(), reader.u64(), reader.u64()};
      break;
    case Feature::HybridTopology:
      hybrid_cpus = read_list(reader, read_named_value);
      break;
    case Feature::PmuCapabilities:
      std::ranges::move(read_list(reader, read_pmu_capabilities),
                        std::back_inserter(pmu_capabilities));
      break;
    default:
      break;
  }
}

void Features::add_build_id(Record entry) {
  constexpr size_t kIdField = 24;
  ByteReader reader = entry.reader();
  reader.skip(sizeof(int32_t));  // The pid of a guest.
  const Bytes field = reader.take(kIdField);
  size_t size = BuildId::kMaxSize;
  if ((entry.misc() & kMiscBuildIdSize) != 0) {
    size = std::min(size, static_cast<size_t>(field[BuildId::kMaxSize]));
  }
  build_ids.push_back({std::string(reader.padded_string(reader.remaining())),
                       BuildId(field.first(size)),
                       static_cast<uint16_t>(entry.misc() & PERF_RECORD_MISC_CPUMODE_MASK)});
}

}  // namespace hotline::perfdata
