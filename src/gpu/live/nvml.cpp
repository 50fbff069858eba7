#include "gpu/live/nvml.h"

#include <dlfcn.h>

#include <initializer_list>

namespace hotline::gpu::live::nvml {

static_assert(sizeof(Sample) == 16 && sizeof(MemoryV2) == 40 && sizeof(ProcessInfo) == 24 &&
              sizeof(ProcessSample) == 32);

std::unique_ptr<Library> Library::load() {
  void* const handle = ::dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return nullptr;
  // The names are versions with one signature, the newest first.
  const auto bind = [&](auto& function, std::initializer_list<const char*> names) {
    for (const char* const symbol : names) {
      function.address = reinterpret_cast<decltype(function.address)>(::dlsym(handle, symbol));
      if (function.address != nullptr) return;
    }
  };
  auto library = std::make_unique<Library>();
  library->error_text = reinterpret_cast<decltype(error_text)>(::dlsym(handle, "nvmlErrorString"));
  bind(library->initialize, {"nvmlInit_v2", "nvmlInit"});
  bind(library->shut_down, {"nvmlShutdown"});
  bind(library->device_count, {"nvmlDeviceGetCount_v2", "nvmlDeviceGetCount"});
  bind(library->device, {"nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetHandleByIndex"});
  bind(library->name, {"nvmlDeviceGetName"});
  bind(library->utilization, {"nvmlDeviceGetUtilizationRates"});
  bind(library->samples, {"nvmlDeviceGetSamples"});
  bind(library->memory_v1, {"nvmlDeviceGetMemoryInfo"});
  bind(library->memory_v2, {"nvmlDeviceGetMemoryInfo_v2"});
  bind(library->milliwatts, {"nvmlDeviceGetPowerUsage"});
  bind(library->megahertz, {"nvmlDeviceGetClockInfo"});
  bind(library->temperature, {"nvmlDeviceGetTemperatureV"});
  bind(library->older_temperature, {"nvmlDeviceGetTemperature"});
  bind(library->mig_mode, {"nvmlDeviceGetMigMode"});
  bind(library->compute_processes,
       {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses_v2"});
  bind(library->graphics_processes,
       {"nvmlDeviceGetGraphicsRunningProcesses_v3", "nvmlDeviceGetGraphicsRunningProcesses_v2"});
  bind(library->process_samples, {"nvmlDeviceGetProcessUtilization"});
  return library;
}

std::string Library::explain(Status status) const {
  return error_text != nullptr ? error_text(status) : "error " + std::to_string(status);
}

}  // namespace hotline::gpu::live::nvml
