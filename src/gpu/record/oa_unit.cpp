#include "gpu/record/oa_unit.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "base/error.h"
#include "gpu/oa/counters.h"

namespace hotline::gpu::record {
namespace {

constexpr size_t kGuidLength = 36;

// The hardware reports every 2^(exponent + 1) ticks.
uint64_t exponent_for(Time period, uint64_t ticks_per_second) {
  const double ticks = static_cast<double>(period) * static_cast<double>(ticks_per_second) / 1e9;
  return std::clamp(std::lround(std::log2(std::max(ticks, 1.0))) - 1, 0L, 31L);
}

}  // namespace

std::vector<live::Card> intel_cards(const host::System& system) {
  std::vector<live::Card> cards = live::list_cards(system);
  std::erase_if(cards, [](const live::Card& card) {
    return !card.render_node || (card.driver != "i915" && card.driver != "xe");
  });
  if (cards.empty()) fail("no Intel GPU with the i915 or xe driver was found");
  return cards;
}

std::unique_ptr<OaUnit> OaUnit::open(const host::System& system,
                                     std::optional<int32_t> card_number) {
  for (const live::Card& card : intel_cards(system)) {
    if (card.number != card_number.value_or(card.number)) continue;
    return card.driver == "xe" ? open_xe_unit(system, card) : open_i915_unit(system, card);
  }
  fail_usage("card {} is not an Intel GPU; -d list names those that are", *card_number);
}

OaUnit::OaUnit(host::System system, live::Card card, oa::Driver driver)
    : device_{driver},
      system_(std::move(system)),
      card_(std::move(card)),
      node_(::open(system_.path(*card_.render_node).c_str(), O_RDWR | O_CLOEXEC | O_NOCTTY)) {
  if (!node_ && errno == EACCES)
    fail("you may not open {}; join the group 'render'", *card_.render_node);
  if (!node_) fail_errno("cannot open", *card_.render_node);
}

void OaUnit::identify(uint32_t pci_id, uint32_t revision) {
  const oa::Platform* const platform = oa::Platform::find(pci_id);
  if (platform == nullptr) fail("the OA unit of the GPU with PCI id {:#06x} is not known", pci_id);
  device_.platform = *platform;
  device_.record.pci_id = pci_id;
  device_.record.revision = revision;
}

void OaUnit::start(const oa::MetricSet& set, const StreamOptions& options) {
  if (set.guid.size() != kGuidLength) fail("the metric set {} has no valid GUID", set.symbol);
  layout_ =
      &oa::ReportLayout::of(set.is_media ? oa::ReportLayout::Id::Media : device_.platform.layout);
  oa::DeviceRecord& record = device_.record;
  record.format = layout_->format(device_.driver);
  set.symbol.copy(record.set_symbol.data(), record.set_symbol.size() - 1);
  set.guid.copy(record.set_guid.data(), kGuidLength);
  choose_engine(set.is_media, options);

  std::optional<int64_t> config =
      system_.number(fmt::format("{}/metrics/{}/id", card_.folder(), set.guid));
  if (!config) {
    Registers registers;
    for (const oa::RegisterList& list : set.registers) {
      if (!oa::is_available(list.availability, device_)) continue;
      auto& words = list.type == "NOA"    ? registers.mux
                    : list.type == "FLEX" ? registers.flex
                                          : registers.boolean;
      words.insert(words.end(), list.addresses_and_values.begin(), list.addresses_and_values.end());
    }
    config = add_config(set.guid, registers);
    if (*config < 0) fail_to("load the metric set into");
  }
  stream_ =
      Descriptor(open_stream(*config, exponent_for(options.period, record.timestamp_hz), options));
  if (!stream_) fail_to("open an OA stream on");
  ::fcntl(stream_.get(), F_SETFD, FD_CLOEXEC);
  ::fcntl(stream_.get(), F_SETFL, O_NONBLOCK);
}

int OaUnit::control(unsigned long request, void* argument) const {
  while (true) {
    const int result = ::ioctl(node_.get(), request, argument);
    if (result >= 0 || (errno != EINTR && errno != EAGAIN)) return result;
  }
}

void OaUnit::fail_to(std::string_view action) const {
  if (errno == EACCES || errno == EPERM) {
    fail("you may not {} {}; to allow it: sudo sysctl dev.{}_paranoid=0", action, card_.name(),
         device_.driver == oa::Driver::I915 ? "i915.perf_stream" : "xe.observation");
  }
  if (errno == EBUSY) fail("cannot {} {}: another program has its OA unit", action, card_.name());
  const int reason = errno;
  const std::string what = fmt::format("cannot {}", action);
  errno = reason;
  fail_errno(what, card_.name());
}

uint32_t OaUnit::frequency_in(std::string_view file) const {
  return system_.number(fmt::format("{}/{}", card_.folder(), file)).value_or(0) * 1'000'000;
}

void append_record(std::string& records, uint32_t type, Bytes payload) {
  const size_t padding = -payload.size() % 8;
  const oa::RecordHeader header{type, 0,
                                static_cast<uint16_t>(sizeof header + payload.size() + padding)};
  records.append(as_text(bytes_of(header))).append(as_text(payload)).append(padding, '\0');
}

}  // namespace hotline::gpu::record
