#include "perfdata/stat_records.h"

#include "base/error.h"

namespace hotline::perfdata {
namespace {

enum class CpuMapKind : uint16_t { List, Mask, Range };  // NOLINT(performance-enum-size): on disk

constexpr uint16_t kAnyCpu = UINT16_MAX;
constexpr uint32_t kNotesVersion = 1;

std::vector<int32_t> read_mask(ByteReader reader) {
  const uint16_t words = reader.u16();
  const uint16_t word_size = reader.u16();
  if (word_size == sizeof(uint64_t)) reader.skip(4);
  const Bytes mask = reader.take_array(words, word_size);
  std::vector<int32_t> cpus;
  for (size_t cpu = 0; cpu < mask.size() * 8; ++cpu) {
    if ((std::to_integer<int>(mask[cpu / 8]) >> cpu % 8 & 1) != 0) cpus.push_back(cpu);
  }
  return cpus;
}

std::optional<int32_t> read_id(ByteReader& reader) {
  const auto id = reader.read<int32_t>();
  return id < 0 ? std::nullopt : std::optional(id);
}

}  // namespace

std::vector<int32_t> read_cpu_map(ByteReader reader) {
  const auto kind = reader.read<CpuMapKind>();
  if (kind == CpuMapKind::Mask) return read_mask(reader);
  std::vector<int32_t> cpus;
  if (kind == CpuMapKind::List) {
    for (size_t left = reader.u16(); left > 0; --left) {
      const uint16_t cpu = reader.u16();
      cpus.push_back(cpu == kAnyCpu ? -1 : cpu);
    }
    return cpus;
  }
  if (kind != CpuMapKind::Range) fail("the recording has a CPU map of an unknown kind");
  if (reader.u8() != 0) cpus.push_back(-1);
  reader.skip(1);
  const int32_t first = reader.u16();
  const int32_t last = reader.u16();
  for (int32_t cpu = first; cpu <= last && cpu != kAnyCpu; ++cpu) cpus.push_back(cpu);
  return cpus;
}

void write_cpu_map(const std::vector<int32_t>& cpus, ByteWriter& out) {
  out.write(CpuMapKind::List);
  out.write(static_cast<uint16_t>(cpus.size()));
  for (const int32_t cpu : cpus) out.write(static_cast<uint16_t>(cpu));
}

std::optional<StatNotes> StatNotes::read(Bytes section) {
  ByteReader reader(section, "the recording's notes on its counters");
  if (section.empty() || reader.u32() != kNotesVersion) return std::nullopt;
  StatNotes notes{.mode = reader.u8(), .cache_level = reader.u8()};
  for (uint32_t left = reader.u32(); left > 0; --left) {
    Counter& counter = notes.counters.emplace_back(Counter{reader.read<Flags>()});
    for (std::string* text : {&counter.typed, &counter.pmu, &counter.cgroup, &counter.problem}) {
      *text = reader.c_string();
    }
  }
  for (uint32_t left = reader.u32(); left > 0; --left) {
    CpuPlace& place = notes.places.emplace_back();
    place.cluster = read_id(reader);
    for (std::optional<int32_t>& cache : place.caches) cache = read_id(reader);
  }
  return notes;
}

void StatNotes::write(ByteWriter& out) const {
  out.u32(kNotesVersion);
  out.u8(mode);
  out.u8(cache_level);
  out.u32(counters.size());
  for (const Counter& counter : counters) {
    out.write(counter.flags);
    for (const std::string* text :
         {&counter.typed, &counter.pmu, &counter.cgroup, &counter.problem}) {
      out.c_string(*text);
    }
  }
  out.u32(places.size());
  for (const CpuPlace& place : places) {
    out.write(place.cluster.value_or(-1));
    for (const std::optional<int32_t>& cache : place.caches) out.write(cache.value_or(-1));
  }
}

}  // namespace hotline::perfdata
