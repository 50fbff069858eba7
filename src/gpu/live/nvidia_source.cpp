#include "gpu/live/nvidia_source.h"

#include <fmt/core.h>

#include "gpu/live/nvidia_gpu.h"

namespace hotline::gpu::live {
namespace {

class NvidiaSource : public Source {
 public:
  NvidiaSource(std::unique_ptr<nvml::Library> library, host::System system,
               std::vector<std::string>& devices, std::vector<std::string>& notes)
      : library_(std::move(library)), system_(std::move(system)) {
    uint32_t count = 0;
    library_->device_count(&count);
    for (uint32_t index = 0; index < count; ++index) {
      nvml::Handle handle = nullptr;
      if (const nvml::Status status = library_->device(index, &handle); status != nvml::Success) {
        notes.push_back(
            fmt::format("NVIDIA GPU #{} is left out: {}", index, library_->explain(status)));
        continue;
      }
      char name[nvml::kNameSize + 1] = "NVIDIA GPU";
      library_->name(handle, name, nvml::kNameSize);
      gpus_.push_back(make_nvidia_gpu(*library_, system_, handle,
                                      devices.emplace_back(fmt::format("{} #{}", name, index))));
      uint32_t mode = 0;
      uint32_t next_mode = 0;
      if (library_->mig_mode(handle, &mode, &next_mode) == nvml::Success &&
          mode == nvml::kMigEnabled) {
        notes.push_back(fmt::format("{} has MIG on, so NVML gives no load", devices.back()));
      }
    }
  }
  ~NvidiaSource() override { library_->shut_down(); }

  void read(const Poll& poll, Tracks& tracks) override {
    for (const auto& gpu : gpus_) gpu->read(poll, tracks);
  }

 private:
  std::unique_ptr<nvml::Library> library_;
  host::System system_;
  std::vector<std::unique_ptr<Source>> gpus_;
};

}  // namespace

std::unique_ptr<Source> open_nvidia_source(const host::System& system,
                                           std::vector<std::string>& devices,
                                           std::vector<std::string>& notes) {
  std::unique_ptr<nvml::Library> library = nvml::Library::load();
  if (!library) return nullptr;
  if (const nvml::Status status = library->initialize(); status != nvml::Success) {
    if (status != nvml::DriverNotLoaded) {
      notes.push_back(fmt::format("NVML does not start: {}", library->explain(status)));
    }
    return nullptr;
  }
  const size_t known = devices.size();
  auto source = std::make_unique<NvidiaSource>(std::move(library), system, devices, notes);
  return devices.size() > known ? std::move(source) : nullptr;
}

}  // namespace hotline::gpu::live
