#include "events/counters.h"

namespace hotline::events {

Round Round::since(const Round& earlier, const CounterSet& set) const {
  Round part = *this;
  if (earlier.counts.empty()) return part;
  // A total can step back when a thread's counts are being handed to its parent.
  const auto growth = [](uint64_t now, uint64_t before) { return now > before ? now - before : 0; };
  part.duration = growth(duration, earlier.duration);
  for (const Counter& counter : set.counters) {
    for (size_t site = counter.first_site; site < counter.first_site + counter.site_count; ++site) {
      Count& count = part.counts[site];
      const Count& before = earlier.counts[site];
      if (!counter.event.snapshot) count.value = growth(count.value, before.value);
      count.enabled = growth(count.enabled, before.enabled);
      count.running = growth(count.running, before.running);
    }
  }
  return part;
}

}  // namespace hotline::events
