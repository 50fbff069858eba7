// The time in nanoseconds, and waiting for it.
#pragma once

#include <poll.h>

#include <cstdint>
#include <ctime>
#include <span>

namespace hotline::host {

uint64_t now(clockid_t clock);

// Returns true as soon as a descriptor is ready, or false at `deadline` on CLOCK_MONOTONIC.
bool wait_until(uint64_t deadline, std::span<pollfd> descriptors);

}  // namespace hotline::host
