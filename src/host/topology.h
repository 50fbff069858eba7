// This machine's CPUs and where they sit. The cost is linear in the number of CPUs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/cpu_place.h"
#include "host/system.h"

namespace hotline::host {

// Ascending.
std::vector<uint32_t> online_cpus(const System& system);

// Ascending CPUs as sysfs spells them: "0-3,8".
std::string format_cpu_list(std::span<const uint32_t> cpus);

// By CPU number, up to the last that is online. An offline CPU has no levels. Caches stay empty.
std::vector<CpuPlace> read_topology(const System& system);

// Fills in the caches, which take several times longer to read than all the rest.
void read_caches(const System& system, std::vector<CpuPlace>& places);

}  // namespace hotline::host
