// The part of the NVIDIA Management Library that hotline uses, loaded at run time. Types and
// numbers are those of NVML's API reference. A function that the driver lacks answers "not
// supported".
#pragma once

#include <cstdint>
#include <memory>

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
  Function<Handle, int, uint32_t*> temperature;
  ProcessList compute_processes;
  ProcessList graphics_processes;
  Function<Handle, ProcessSample*, uint32_t*, uint64_t> process_samples;
};

}  // namespace hotline::gpu::live::nvml
