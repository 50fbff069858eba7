#include "capture/sampling/draining/ring_set.h"

#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/error.h"
#include "host/clock.h"

namespace hotline::capture {
namespace {

// A little less than a round, so that each whole round renews it.
constexpr Time kWaitBudgetPeriod = 9'000'000;

}  // namespace

RingSet::RingSet(std::span<const OpenEvent> events, RingSizes sizes, bool is_size_chosen) {
  std::map<std::pair<Channel, uint32_t>, std::vector<int>> writers;
  for (const OpenEvent& event : events) {
    for (const OpenEvent::Instance& instance : event.instances) {
      writers[{event.channel, instance.cpu}].push_back(instance.file.get());
    }
  }
  for (auto& [key, files] : writers) rings_.push_back({key.first, std::move(files)});

  uint64_t largest_window = 0;
  for (const OpenEvent& event : events) {
    largest_window = std::max<uint64_t>(largest_window, event.spec.attr.sample_stack_user);
  }
  while (!map_all(sizes)) {
    if (errno != EPERM && errno != ENOMEM) fail_errno("cannot map", "the kernel's ring buffers");
    if (is_size_chosen || !shrink(sizes) || sizes[Channel::Samples] < 2 * largest_window) {
      fail(
          "this user may not lock enough memory for the ring buffers; give -m a smaller size, or "
          "allow more: sudo sysctl kernel.perf_event_mlock_kb={}",
          (sizes[Channel::Samples] >> 10) + 8192);
    }
  }
  for (const Shared& shared : rings_) {
    for (const int writer : std::span(shared.writers).subspan(1)) {
      if (::ioctl(writer, PERF_EVENT_IOC_SET_OUTPUT, shared.writers[0]) != 0) {
        fail_errno("cannot share", "a ring buffer");
      }
    }
  }
}

bool RingSet::map_all(const RingSizes& sizes) {
  for (Shared& shared : rings_) shared.ring.reset();
  return std::ranges::all_of(rings_, [&](Shared& shared) {
    shared.ring = Ring::map(shared.writers[0], sizes[shared.channel]);
    return shared.ring != nullptr;
  });
}

void RingSet::wait(std::span<pollfd> others, int milliseconds) {
  polled_.assign(others.begin(), others.end());
  for (const Shared& shared : rings_) {
    const bool wakes = !shared.writers.empty() && shared.channel != Channel::WaitStacks;
    polled_.push_back({wakes ? shared.writers.back() : -1, POLLIN, 0});
  }
  ::poll(polled_.data(), polled_.size(), milliseconds);
  std::copy_n(polled_.begin(), others.size(), others.begin());
  // An event whose thread has ended, or that is pinned and has lost its counter, is always ready.
  // Another must speak for its ring.
  for (size_t i = 0; i < rings_.size(); ++i) {
    if ((polled_[others.size() + i].revents & (POLLHUP | POLLERR)) != 0)
      rings_[i].writers.pop_back();
  }
}

void RingSet::drain(FunctionRef<void(Channel, perfdata::Record)> visit) {
  const Time now = host::now(CLOCK_MONOTONIC);
  const bool renews_budget = now >= next_wait_budget_;
  if (renews_budget) next_wait_budget_ = now + kWaitBudgetPeriod;
  for (const Shared& shared : rings_) {
    shared.ring->drain([&](perfdata::Record record) { visit(shared.channel, record); },
                       renews_budget || shared.channel != Channel::WaitStacks);
  }
}

}  // namespace hotline::capture
