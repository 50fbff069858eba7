// Engine time and memory of each process, from DRM fdinfo. It needs no privilege, but sees only the
// processes that this user may inspect. If those are not all, their sum is not the GPU's load, and
// goes under a device name that says so.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "gpu/live/source.h"
#include "host/system.h"

namespace hotline::gpu::live {

struct ClientSourceOptions {
  // Devices whose load another source gives. For the others it is the sum of their clients'.
  std::set<std::string> measured_elsewhere;
  // Devices whose driver has been told not to count, and so would seem idle.
  std::set<std::string> not_counting;
};

// False for an ordinary user, and in a container with process ids of its own.
bool sees_every_process(const host::System& system);

std::unique_ptr<Source> make_client_source(const host::System& system, ClientSourceOptions options);

// The devices that some process has open.
std::vector<std::string> devices_of_clients(const host::System& system);

}  // namespace hotline::gpu::live
