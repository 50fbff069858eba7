// The figures of one NVIDIA GPU. Load comes from the driver's own buffer of samples, with its times
// and its period, so it does not depend on when or how often it is polled.
#pragma once

#include <memory>
#include <string>

#include "gpu/live/nvml.h"
#include "gpu/live/source.h"
#include "host/system.h"

namespace hotline::gpu::live {

// It borrows the library and the system.
std::unique_ptr<Source> make_nvidia_gpu(const nvml::Library& library, const host::System& system,
                                        nvml::Handle handle, std::string name);

}  // namespace hotline::gpu::live
