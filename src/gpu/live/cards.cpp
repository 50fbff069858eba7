#include "gpu/live/cards.h"

#include <fmt/core.h>

#include "base/words.h"

namespace hotline::gpu::live {
namespace {

// A DRM device goes by one name in fdinfo, while sysfs names the driver of the part that it hangs
// on.
std::string_view drm_name_of(std::string_view driver) {
  return driver.starts_with("msm") || driver == "mdp4" || driver == "adreno" ? "msm" : driver;
}

}  // namespace

std::string Card::name() const { return device_name(driver, pci_address); }

std::string device_name(std::string_view driver, std::string_view pci_address) {
  return pci_address.empty() ? std::string(driver) : fmt::format("{} {}", driver, pci_address);
}

std::vector<Card> list_cards(const host::System& system) {
  std::vector<Card> cards;
  for (const int32_t number : system.list_numbered("/sys/class/drm", "card")) {
    Card& card = cards.emplace_back(Card{number});
    const std::string properties = system.text(card.folder() + "/device/uevent").value_or("");
    for (const std::string_view line : split_words(properties, "\n")) {
      const std::string_view value = line.substr(line.find('=') + 1);
      if (line.starts_with("DRIVER=")) card.driver = drm_name_of(value);
      if (line.starts_with("PCI_SLOT_NAME=")) card.pci_address = value;
    }
    for (const int32_t minor : system.list_numbered(card.folder() + "/device/drm", "renderD")) {
      card.render_node = fmt::format("/dev/dri/renderD{}", minor);
    }
  }
  return cards;
}

}  // namespace hotline::gpu::live
