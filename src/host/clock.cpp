#include "host/clock.h"

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/timespec.h"

namespace hotline::host {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;

}  // namespace

uint64_t now(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return nanos_of(time);
}

bool wait_until(uint64_t deadline, std::span<pollfd> descriptors) {
  while (true) {
    const uint64_t left = deadline - std::min(deadline, now(CLOCK_MONOTONIC));
    const timespec timeout{static_cast<time_t>(left / kSecond), static_cast<long>(left % kSecond)};
    const int ready = ::ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr);
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) fail_errno("cannot wait for", "input");
  }
}

}  // namespace hotline::host
