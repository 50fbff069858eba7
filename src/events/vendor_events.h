// The events in the processor manuals, such as "inst_retired.any_p", as libpfm4 knows them. The
// library is set up by the first call, so a command that names none of them pays nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotline::events {

struct VendorEncoding {
  uint32_t type = 0;
  uint64_t config = 0;
  uint64_t config1 = 0;
  uint64_t config2 = 0;
};

// Nothing if there is no such event. A UsageError if it exists, but not with those attributes.
std::optional<VendorEncoding> encode_vendor_event(std::string_view name);

struct VendorEvent {
  std::string name;  // In lower case, with a dot before the unit mask.
  std::string pmu;
  std::string description;
};

// Those of this machine's processor.
std::vector<VendorEvent> vendor_events();

}  // namespace hotline::events
