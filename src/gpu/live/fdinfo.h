// What /proc/PID/fdinfo/FD says of a DRM client: the kernel's
// Documentation/gpu/drm-usage-stats.rst.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hotline::gpu::live {

// Totals since the client was opened. A driver gives some of them.
struct EngineUse {
  std::optional<uint64_t> busy_nanos;
  std::optional<uint64_t> busy_cycles;
  std::optional<uint64_t> total_cycles;
  std::optional<uint64_t> max_hz;
  std::optional<uint64_t> current_hz;
  uint64_t capacity = 1;  // How many engines share the name.

  uint64_t work() const { return busy_nanos.value_or(busy_cycles.value_or(0)); }
};

struct RegionUse {
  std::optional<uint64_t> resident_bytes;
  std::optional<uint64_t> total_bytes;
};

struct ClientUse {
  std::string driver;
  std::string pci_address;
  std::optional<uint64_t> id;
  std::map<std::string, EngineUse> engines;
  std::map<std::string, RegionUse> regions;
};

// Nothing if the descriptor is not a DRM client.
std::optional<ClientUse> parse_fdinfo(std::string_view text);

// The percentage of the engines' capacity that was used between two looks, `elapsed` ns apart.
std::optional<double> busy_percent(const EngineUse& before, const EngineUse& after,
                                   uint64_t elapsed);

}  // namespace hotline::gpu::live
