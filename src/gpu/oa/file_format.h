// The files of i915-perf-recorder and xe-perf-recorder: a plain run of records without a magic
// number. The two differ only in the numbers of their record types and report formats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace hotline::gpu::oa {

enum class Driver : uint8_t { I915, Xe };

struct RecordHeader {
  uint32_t type = 0;
  uint16_t pad = 0;
  uint16_t size = 0;  // With this header.
};

constexpr uint32_t kSampleRecord = 1;
constexpr uint32_t kReportLostRecord = 2;
constexpr uint32_t kBufferLostRecord = 3;

// The records that a recorder adds to the kernel's.
enum class Extra : uint8_t { Version, Device, Topology, Correlation };

constexpr uint32_t record_type(Driver driver, Extra extra) {
  return (driver == Driver::I915 ? 0x10000 : 4) + static_cast<uint32_t>(extra);
}

struct VersionRecord {
  uint32_t version = 1;
  uint32_t pad = 0;
};

struct DeviceRecord {
  uint64_t timestamp_hz = 0;
  uint32_t pci_id = 0;
  uint32_t revision = 0;
  uint32_t min_hz = 0;
  uint32_t max_hz = 0;
  uint32_t engine_class = 0;
  uint32_t engine_instance = 0;
  uint32_t format = 0;
  std::array<char, 256> set_symbol{};
  std::array<char, 40> set_guid{};
  uint32_t pad = 0;
};
static_assert(sizeof(DeviceRecord) == 336);

// Bit masks follow it, from whose start the offsets count.
struct TopologyHeader {
  uint16_t flags = 0;
  uint16_t max_slices = 0;
  uint16_t max_subslices = 0;
  uint16_t max_eus_per_subslice = 0;
  uint16_t subslice_offset = 0;
  uint16_t subslice_stride = 0;
  uint16_t eu_offset = 0;
  uint16_t eu_stride = 0;
};

// One instant on both clocks.
struct Correlation {
  uint64_t cpu_nanos = 0;
  uint64_t gpu_ticks = 0;
};

// Whose file begins with these bytes, if it is an OA recording.
inline std::optional<Driver> driver_of(Bytes start) {
  if (start.size() < sizeof(RecordHeader)) return std::nullopt;
  const auto header = load<RecordHeader>(start.data());
  for (const Driver driver : {Driver::I915, Driver::Xe}) {
    if (header.pad == 0 && header.type >= record_type(driver, Extra::Version) &&
        header.type <= record_type(driver, Extra::Correlation)) {
      return driver;
    }
  }
  return std::nullopt;
}

}  // namespace hotline::gpu::oa
