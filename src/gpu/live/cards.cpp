#include "gpu/live/cards.h"

#include <fmt/core.h>

#include "base/words.h"

namespace hotline::gpu::live {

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
      if (line.starts_with("DRIVER=")) card.driver = value;
      if (line.starts_with("PCI_SLOT_NAME=")) card.pci_address = value;
    }
    for (const int32_t minor : system.list_numbered(card.folder() + "/device/drm", "renderD")) {
      card.render_node = fmt::format("/dev/dri/renderD{}", minor);
    }
  }
  return cards;
}

}  // namespace hotline::gpu::live
