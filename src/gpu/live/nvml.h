// The part of the NVIDIA Management Library that hotline uses, loaded at run time. Types and
// numbers are those of NVML's API reference. A function that the driver lacks answers "not
// supported".
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace hotline::gpu::live::nvml {

using Handle = struct OpaqueDevice*;

// NOLINTNEXTLINE(performance-enum-size): NVML returns an int.
enum Status : int {
  Success = 0,
  NotSupported = 3,
  NotFound = 6,
  InsufficientSize = 7,
  DriverNotLoaded = 9
};

constexpr int kGpuSamples = 1;
constexpr int kMemorySamples = 2;
constexpr int kEncoderSamples = 3;
constexpr int kDecoderSamples = 4;
constexpr int kUnsignedIntValue = 1;
constexpr int kGraphicsClock = 0;
constexpr int kMemoryClock = 2;
constexpr int kDieTemperature = 0;
constexpr uint32_t kMigEnabled = 1;
constexpr unsigned kNameSize = 96;
constexpr uint64_t kValueNotAvailable = UINT64_MAX;

struct Utilization {
  uint32_t gpu;
  uint32_t memory;
};

struct Sample {
  uint64_t wall_micros;
  uint32_t value;
  uint32_t rest_of_union;
};

// Its `used` includes what the driver has reserved.
struct MemoryV1 {
  uint64_t total;
  uint64_t free;
  uint64_t used;
};

struct MemoryV2 {
  uint32_t version = sizeof(MemoryV2) | 2 << 24;
  uint64_t total = 0;
  uint64_t reserved = 0;
  uint64_t free = 0;
  uint64_t used = 0;
};

struct TemperatureV1 {
  uint32_t version = sizeof(TemperatureV1) | 1 << 24;
  int sensor = kDieTemperature;
  int degrees = 0;
};

struct ProcessInfo {
  uint32_t pid;
  uint64_t used_bytes;
  uint32_t gpu_instance;
  uint32_t compute_instance;
};

struct ProcessSample {
  uint32_t pid;
  uint64_t wall_micros;
  uint32_t gpu;
  uint32_t memory;
  uint32_t encoder;
  uint32_t decoder;
};

template <typename... Parameters>
struct Function {
  Status (*address)(Parameters...) = nullptr;

  Status operator()(Parameters... arguments) const {
    return address == nullptr ? NotSupported : address(arguments...);
  }
};

using ProcessList = Function<Handle, uint32_t*, ProcessInfo*>;

struct Library {
  // Null without the library. It stays loaded: the driver's own threads may outlive a shutdown.
  static std::unique_ptr<Library> load();

  std::string explain(Status status) const;

  const char* (*error_text)(Status) = nullptr;
  Function<> initialize;
  Function<> shut_down;
  Function<uint32_t*> device_count;
  Function<uint32_t, Handle*> device;
  Function<Handle, char*, uint32_t> name;
  Function<Handle, Utilization*> utilization;
  Function<Handle, int, uint64_t, int*, uint32_t*, Sample*> samples;
  Function<Handle, MemoryV1*> memory_v1;
  Function<Handle, MemoryV2*> memory_v2;
  Function<Handle, uint32_t*> milliwatts;
  Function<Handle, int, uint32_t*> megahertz;
  Function<Handle, TemperatureV1*> temperature;
  Function<Handle, int, uint32_t*> older_temperature;
  Function<Handle, uint32_t*, uint32_t*> mig_mode;
  ProcessList compute_processes;
  ProcessList graphics_processes;
  Function<Handle, ProcessSample*, uint32_t*, uint64_t> process_samples;
};

// Calls list(items, &count) until the items fit. Some functions say that they do not, and others
// just fill the array.
template <typename Item, typename List>
Status fetch(std::vector<Item>& items, List list) {
  constexpr size_t kUsualCount = 256;
  constexpr size_t kMostItems = 1 << 16;
  for (size_t room = kUsualCount;;) {
    items.assign(room, {});
    auto count = static_cast<uint32_t>(room);
    const Status status = list(items.data(), &count);
    const bool is_full = status == InsufficientSize || (status == Success && count == room);
    if (!is_full || room == kMostItems) {
      items.resize(status == Success ? std::min<size_t>(count, room) : 0);
      return status;
    }
    room = std::min(2 * std::max<size_t>(room, count), kMostItems);
  }
}

}  // namespace hotline::gpu::live::nvml
