// How large the rings are. The kernel reserves a sample's whole stack window in a ring, however
// little it copies, so the memory that a user may lock decides how much of a stack is copied.
#pragma once

#include <cstdint>
#include <optional>

#include "capture/sampling/setup/channel.h"
#include "host/system.h"

namespace hotline::capture {

// A record holds 64 KB, and the rest of a sample must fit too.
constexpr uint64_t kLargestWindow = 63 << 10;

// Bytes on each CPU: a power of two, or 0 for a channel that is not used.
using RingSizes = PerChannel<uint64_t>;

// The bytes of rings that this user may have on each CPU; nothing if there is no limit.
std::optional<uint64_t> lockable_bytes_per_cpu(const host::System& system);

// For samples of `sample_bytes` each, at `rate` a second.
uint64_t ring_bytes_wanted(uint64_t rate, uint64_t sample_bytes);
// The largest stack window with which a ring of `ring_bytes` rides out a pause in draining.
uint64_t stack_window_for(uint64_t rate, uint64_t ring_bytes);

// Halves the ring that can best spare it. False if all are at their smallest.
bool shrink(RingSizes& sizes);
RingSizes fit_rings(const host::System& system, RingSizes wanted);

}  // namespace hotline::capture
