// The GPUs that have a DRM driver, as /sys/class/drm lists them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/system.h"

namespace hotline::gpu::live {

struct Card {
  int32_t number = 0;
  std::string driver;
  std::string pci_address;                 // Empty if it is not on PCI.
  std::optional<std::string> render_node;  // "/dev/dri/renderD128"; a mere display has none.

  std::string folder() const { return "/sys/class/drm/card" + std::to_string(number); }
  std::string name() const;
};

std::vector<Card> list_cards(const host::System& system);

// What all sources call a device: "i915 0000:00:02.0", or "panfrost".
std::string device_name(std::string_view driver, std::string_view pci_address);

}  // namespace hotline::gpu::live
