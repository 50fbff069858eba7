#include "text/gpu/metric_sets.h"

#include <algorithm>

#include "base/printable.h"
#include "gpu/oa/counters.h"

namespace hotline::text {

void write_set_names(std::span<const gpu::oa::MetricSet> sets, TextBuffer& out) {
  size_t width = 0;
  for (const gpu::oa::MetricSet& set : sets) width = std::max(width, set.symbol.size() + 2);
  for (const gpu::oa::MetricSet& set : sets) {
    out.format("{:<{}}{}\n", printable(set.symbol) + ':', width, printable(set.name));
  }
}

void write_set_counters(std::span<const gpu::oa::MetricSet> sets, const gpu::oa::Device& device,
                        TextBuffer& out) {
  for (const gpu::oa::MetricSet& set : sets) {
    out.format("{} ({}):\n", printable(set.symbol), printable(set.name));
    for (const gpu::oa::CounterDefinition& counter : set.counters) {
      if (!gpu::oa::is_available(counter.availability, device)) continue;
      out.format("  {}: {}\n", printable(counter.symbol), printable(counter.description));
    }
  }
}

}  // namespace hotline::text
