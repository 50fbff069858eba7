#include "gpu/live/monitor.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "gpu/live/client_source.h"
#include "host/clock.h"

namespace hotline::gpu::live {

Monitor::Monitor(const host::System& system, Time period, std::string device_filter)
    : sampler_(system, {.period = period}),
      devices_(sampler_.devices()),
      period_(period),
      device_filter_(std::move(device_filter)) {
  if (devices_.empty()) devices_ = devices_of_clients(system);
  if (devices_.empty()) {
    fail("no GPU was found: {}",
         notes().empty() ? "there is no DRM render node and no NVIDIA driver" : notes().back());
  }
  const std::string all = fmt::format("{}", fmt::join(devices_, ", "));
  std::erase_if(devices_, [&](const std::string& name) {
    return name.find(device_filter_) == std::string::npos;
  });
  if (devices_.empty()) fail_usage("no GPU is named like '{}'; there are: {}", device_filter_, all);
  due_ = last_poll_ = host::now(CLOCK_MONOTONIC);
  sampler_.poll(last_poll_);
}

std::optional<Snapshot> Monitor::next(int interrupt) {
  due_ += period_;
  // After a stall, no burst of tiny intervals makes up for it.
  if (due_ < last_poll_ + period_ / 2) due_ = last_poll_ + period_;
  pollfd interrupted{interrupt, POLLIN, 0};
  if (host::wait_until(due_, {&interrupted, 1})) return std::nullopt;
  const Time begin = std::exchange(last_poll_, host::now(CLOCK_MONOTONIC));
  return make_snapshot(sampler_.poll(last_poll_), begin, last_poll_, device_filter_);
}

}  // namespace hotline::gpu::live
