// The part of the xe driver's interface (Linux 6.11 on, drm/xe_drm.h) that recording needs. Debian
// 12 has no header for it.
#pragma once

#include <sys/ioctl.h>

#include <array>
#include <cstdint>

namespace hotline::gpu::record::xe {

constexpr uint32_t kConfigQuery = 2;  // Two u32, then u64s: the first has the PCI id and revision.
constexpr uint32_t kTopologyQuery = 5;
constexpr uint32_t kEngineCyclesQuery = 6;
constexpr uint32_t kOaUnitsQuery = 8;  // u64 extensions, u32 count, u32 pad, then the units.

struct DeviceQuery {
  uint64_t extensions = 0;
  uint32_t query = 0;
  uint32_t size = 0;
  uint64_t data = 0;
  std::array<uint64_t, 2> reserved{};
};

constexpr uint16_t kGeometryCores = 1;
constexpr uint16_t kComputeCores = 2;
constexpr uint16_t kEusPerCore = 4;
constexpr uint16_t kWideEusPerCore = 5;

// The mask follows it.
struct TopologyMask {
  uint16_t gt = 0;
  uint16_t type = 0;
  uint32_t size = 0;
};

struct Engine {
  uint16_t engine_class = 0;
  uint16_t instance = 0;
  uint16_t gt = 0;
  uint16_t pad = 0;
};

constexpr uint32_t kRenderUnit = 0;
constexpr uint32_t kMediaUnit = 1;
constexpr uint64_t kTellsGt = 1 << 5;  // A capability.

// Its engines follow it.
struct Unit {
  uint64_t extensions = 0;
  uint32_t id = 0;
  uint32_t type = 0;
  uint64_t capabilities = 0;
  uint64_t timestamp_hz = 0;
  uint16_t gt = 0;  // With kTellsGt.
  std::array<uint16_t, 15> reserved{};
  uint64_t engine_count = 0;
};

struct EngineCycles {
  Engine engine;
  int32_t clock = 0;
  uint32_t width = 0;
  uint64_t ticks = 0;
  uint64_t cpu_nanos = 0;
  uint64_t nanos_taken = 0;
};

constexpr uint64_t kOpenStream = 0;
constexpr uint64_t kAddConfig = 1;

struct Observation {
  uint64_t extensions = 0;
  uint64_t type = 0;  // OA
  uint64_t operation = 0;
  uint64_t argument = 0;
};

struct Config {
  uint64_t extensions = 0;
  std::array<char, 36> guid{};
  uint32_t register_count = 0;
  uint64_t registers = 0;
};

constexpr uint32_t kUnitProperty = 1;
constexpr uint32_t kSampleProperty = 2;
constexpr uint32_t kConfigProperty = 3;
constexpr uint32_t kFormatProperty = 4;
constexpr uint32_t kExponentProperty = 5;

struct Property {
  uint64_t next = 0;
  uint32_t extension_name = 0;
  uint32_t extension_pad = 0;
  uint32_t key = 0;
  uint32_t pad = 0;
  uint64_t value = 0;
  std::array<uint64_t, 2> reserved{};
};

// A format is its type, counter selection and counter size, a byte each.
constexpr uint64_t kRenderFormat = 0 | 5 << 8;
constexpr uint64_t kMediaFormat = 4 | 2 << 8;
constexpr uint64_t kXe2Format = 5 | 1 << 8 | 1 << 16;

constexpr uint64_t kReportLost = 1;
constexpr uint64_t kBufferOverflow = 2;

struct StreamStatus {
  uint64_t extensions = 0;
  uint64_t bits = 0;
  std::array<uint64_t, 3> reserved{};
};

constexpr unsigned long kDeviceQueryRequest = _IOWR('d', 0x40, DeviceQuery);
constexpr unsigned long kObservationRequest = _IOW('d', 0x4b, Observation);
constexpr unsigned long kStatusRequest = _IO('i', 3);

}  // namespace hotline::gpu::record::xe
