// The numbers and fixed layouts of perf.data. Kernel records are described in perf_event_open(2);
// those that are newer than the build's kernel headers are spelled out here too.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace hotline::perfdata {

constexpr std::string_view kMagic = "PERFILE2";
// The kernel's mapping has this path, followed by the symbol whose address it records.
constexpr std::string_view kKernelPath = "[kernel.kallsyms]";

struct Section {
  uint64_t offset;
  uint64_t size;
};

// A pipe's header ends after `size`; its attributes and features arrive as records.
struct FileHeader {
  std::array<char, 8> magic;
  uint64_t size;
  uint64_t attribute_size;  // Of an attribute and the Section of its ids.
  Section attributes;
  Section data;
  Section event_types;
  std::array<uint64_t, 4> features;  // A bit for each Feature. Their Sections follow the data.
};

constexpr uint64_t kPipeHeaderSize = 16;

enum class RecordType : uint32_t {  // NOLINT(performance-enum-size): the size on disk
  Mmap = 1,
  Lost,
  Comm,
  Exit,
  Throttle,
  Unthrottle,
  Fork,
  Read,
  Sample,
  Mmap2,
  Aux,
  ItraceStart,
  LostSamples,
  Switch,
  SwitchCpuWide,
  Namespaces,
  Ksymbol,
  BpfEvent,
  Cgroup,
  TextPoke,
  AuxOutputHwId,
  CallchainDeferred,

  // From here on, records are the recorder's own, and have no sample id at their end.
  Attribute = 64,
  EventType,
  TracingData,
  BuildId,
  FinishedRound,
  IdIndex,
  AuxtraceInfo,
  Auxtrace,
  AuxtraceError,
  ThreadMap,
  CpuMap,
  StatConfig,
  Stat,
  StatRound,
  EventUpdate,
  TimeConversion,
  Feature,
  Compressed,
  FinishedInit,
  Compressed2,
  BpfMetadata,
  SchedstatCpu,
  SchedstatDomain,
};

constexpr bool is_from_kernel(RecordType type) { return type < RecordType::Attribute; }

constexpr bool is_known(RecordType type) {
  return (type >= RecordType::Mmap && type <= RecordType::CallchainDeferred) ||
         (type >= RecordType::Attribute && type <= RecordType::SchedstatDomain);
}

// As perf spells it, such as "MMAP2"; empty for an unknown type.
std::string_view name_of(RecordType type);

enum class Feature : uint8_t {
  TracingData = 1,
  BuildId,
  HostName,
  OsRelease,
  Version,
  Arch,
  CpuCount,
  CpuDescription,
  CpuId,
  TotalMemory,
  CommandLine,
  EventDescription,
  CpuTopology,
  NumaTopology,
  BranchStack,
  PmuMappings,
  GroupDescription,
  Auxtrace,
  Stat,
  Cache,
  SampleTime,
  MemoryTopology,
  ClockResolution,
  DirectoryFormat,
  BpfProgramInfo,
  BpfBtf,
  Compressed,
  CpuPmuCapabilities,
  ClockData,
  HybridTopology,
  PmuCapabilities,
  CpuDomainInfo,
  ElfMachine,
  CacheLineSize,
};

// As perf spells it, such as "BUILD_ID"; empty for an unknown feature.
std::string_view name_of(Feature feature);

// In a callchain: the user part comes later, in a record that bears the cookie after this mark.
constexpr uint64_t kContextUserDeferred = static_cast<uint64_t>(-640);
constexpr uint64_t kBranchCounters = uint64_t{1} << 19;  // In branch_sample_type.
constexpr uint16_t kMiscBuildIdSize = 1U << 15;          // A build id entry states its size.
constexpr uint16_t kMiscFilteredOut = 1U << 15;          // "Lost" samples that a filter dropped.

struct RecordHeader {
  RecordType type;
  uint16_t misc;
  uint16_t size;  // Counts the header.
};

// A view of one record, whose size is known to be at least a header's and within its buffer.
class Record {
 public:
  explicit Record(const std::byte* start) : start_(start) {}

  // Whether a whole record starts here, with `room` bytes left. Ask this of unchecked bytes first.
  bool fits(size_t room) const {
    return room >= sizeof(RecordHeader) && size() >= sizeof(RecordHeader) && size() <= room;
  }

  RecordType type() const { return load<RecordHeader>(start_).type; }
  uint16_t misc() const { return load<RecordHeader>(start_).misc; }
  size_t size() const { return load<RecordHeader>(start_).size; }
  Bytes bytes() const { return {start_, size()}; }
  Bytes body() const { return bytes().subspan(sizeof(RecordHeader)); }
  ByteReader reader() const { return {body(), "a record"}; }

  // Hardware traces and tracepoint formats follow their record, outside its size.
  uint64_t trailer_size() const {
    if (type() == RecordType::Auxtrace && body().size() >= 8) return load<uint64_t>(body().data());
    if (type() == RecordType::TracingData && body().size() >= 4) {
      return load<uint32_t>(body().data());
    }
    return 0;
  }

 private:
  const std::byte* start_;
};

}  // namespace hotline::perfdata
