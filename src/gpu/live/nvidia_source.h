// Starts NVML, and watches every GPU that it finds.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/live/source.h"
#include "host/system.h"

namespace hotline::gpu::live {

// Null if there is no such GPU. Adds their names to `devices`, and a failure to `notes`.
std::unique_ptr<Source> open_nvidia_source(const host::System& system,
                                           std::vector<std::string>& devices,
                                           std::vector<std::string>& notes);

}  // namespace hotline::gpu::live
