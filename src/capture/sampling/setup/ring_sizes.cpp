#include "capture/sampling/setup/ring_sizes.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "host/permissions.h"
#include "host/topology.h"

namespace hotline::capture {
namespace {

constexpr uint64_t kKb = 1024;
// A ring should hold what arrives in a twentieth of a second, and at least a few samples. Where
// memory allows, it gets twice that.
constexpr uint64_t kRingsPerSecond = 20;
constexpr uint64_t kFewestSamples = 16;
constexpr uint64_t kSmallestRing = 64 * kKb;
constexpr uint64_t kMostForAllCpus = uint64_t{512} << 20;

uint64_t samples_to_hold(uint64_t rate) { return std::max(kFewestSamples, rate / kRingsPerSecond); }

uint64_t locked_bytes(const RingSizes& sizes) {
  uint64_t total = 0;
  for (const uint64_t size : sizes.values) total += size == 0 ? 0 : size + ::getpagesize();
  return total;
}

}  // namespace

std::optional<uint64_t> lockable_bytes_per_cpu(const host::System& system) {
  constexpr int64_t kUsualAllowanceKb = 516;
  const host::Permissions permissions = host::Permissions::read(system);
  rlimit limit{};
  ::getrlimit(RLIMIT_MEMLOCK, &limit);
  if ((::geteuid() == 0 && permissions.perfmon) || permissions.paranoid == -1 ||
      limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  const int64_t allowance =
      system.number("/proc/sys/kernel/perf_event_mlock_kb").value_or(kUsualAllowanceKb);
  return allowance * kKb + limit.rlim_cur / host::online_cpus(system).size();
}

uint64_t ring_bytes_wanted(uint64_t rate, uint64_t sample_bytes) {
  return std::bit_ceil(
      std::clamp(2 * samples_to_hold(rate) * sample_bytes, 512 * kKb, 16384 * kKb));
}

uint64_t stack_window_for(uint64_t rate, uint64_t ring_bytes) {
  const uint64_t floor = std::min(8 * kKb, ring_bytes / 4);
  return std::clamp(ring_bytes / samples_to_hold(rate), floor, kLargestWindow) / 8 * 8;
}

bool shrink(RingSizes& sizes) {
  uint64_t* chosen = std::ranges::max_element(sizes.values);
  if (sizes[Channel::Tasks] > 256 * kKb) chosen = &sizes[Channel::Tasks];
  if (sizes[Channel::Switches] > 128 * kKb) chosen = &sizes[Channel::Switches];
  // Of two rings of equal size, the samples keep theirs.
  for (const Channel channel : {Channel::Tasks, Channel::Switches, Channel::WaitStacks}) {
    if (chosen == &sizes[Channel::Samples] && sizes[channel] * 2 >= *chosen &&
        sizes[channel] > kSmallestRing) {
      chosen = &sizes[channel];
    }
  }
  if (*chosen <= kSmallestRing) return false;
  *chosen /= 2;
  return true;
}

RingSizes fit_rings(const host::System& system, RingSizes wanted) {
  const uint64_t most = std::min(lockable_bytes_per_cpu(system).value_or(UINT64_MAX),
                                 kMostForAllCpus / host::online_cpus(system).size());
  while (locked_bytes(wanted) > most && shrink(wanted)) continue;
  return wanted;
}

}  // namespace hotline::capture
