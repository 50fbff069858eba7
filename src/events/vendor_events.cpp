// libpfm4 brings its own copy of the kernel's header, so this file must not include that one.
#include "events/vendor_events.h"

#include <absl/strings/ascii.h>
#include <perfmon/pfmlib_perf_event.h>

#include "base/error.h"

namespace hotline::events {
namespace {

bool library_is_ready() {
  static const bool kReady = ::pfm_initialize() == PFM_SUCCESS;
  return kReady;
}

void add_event(const pfm_pmu_info_t& pmu, int index, std::vector<VendorEvent>& events) {
  pfm_event_info_t event{};
  event.size = sizeof event;
  if (::pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS) return;
  const std::string name = absl::AsciiStrToLower(event.name);
  const size_t before = events.size();
  for (int i = 0; i < event.nattrs; ++i) {
    pfm_event_attr_info_t mask{};
    mask.size = sizeof mask;
    if (::pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
        mask.type == PFM_ATTR_UMASK) {
      events.push_back({name + "." + absl::AsciiStrToLower(mask.name), pmu.name, mask.desc});
    }
  }
  if (events.size() == before) events.push_back({name, pmu.name, event.desc});
}

bool is_hardware(pfm_pmu_t number, pfm_pmu_info_t& pmu) {
  pmu.size = sizeof pmu;
  return ::pfm_get_pmu_info(number, &pmu) == PFM_SUCCESS && pmu.is_present != 0 &&
         pmu.type != PFM_PMU_TYPE_OS_GENERIC;
}

}  // namespace

std::optional<VendorEncoding> encode_vendor_event(std::string_view name) {
  if (!library_is_ready()) return std::nullopt;
  perf_event_attr attr{};
  pfm_perf_encode_arg_t request{};
  request.attr = &attr;
  request.size = sizeof request;
  const int status = ::pfm_get_os_event_encoding(std::string(name).c_str(), PFM_PLM0 | PFM_PLM3,
                                                 PFM_OS_PERF_EVENT, &request);
  if (status == PFM_ERR_NOTFOUND || status == PFM_ERR_ATTR || status == PFM_ERR_INVAL) {
    return std::nullopt;
  }
  if (status != PFM_SUCCESS) fail_usage("event '{}': {}", name, ::pfm_strerror(status));
  if (attr.exclude_user != 0 || attr.exclude_kernel != 0) {
    fail_usage("event '{}': write :u or :k at its end, without a value", name);
  }
  return VendorEncoding{attr.type, attr.config, attr.config1, attr.config2};
}

std::vector<VendorEvent> vendor_events() {
  std::vector<VendorEvent> events;
  if (!library_is_ready()) return events;
  for (int number = PFM_PMU_NONE; number < PFM_PMU_MAX; ++number) {
    pfm_pmu_info_t pmu{};
    if (!is_hardware(static_cast<pfm_pmu_t>(number), pmu)) continue;
    for (int index = pmu.first_event; index != -1; index = ::pfm_get_event_next(index)) {
      add_event(pmu, index, events);
    }
  }
  return events;
}

}  // namespace hotline::events
