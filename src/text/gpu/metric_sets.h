// The metric sets of a device, as `gpu record -m list` and `-C` show them.
#pragma once

#include <span>

#include "base/text_buffer.h"
#include "gpu/oa/metric_set.h"

namespace hotline::text {

void write_set_names(std::span<const gpu::oa::MetricSet> sets, TextBuffer& out);
// Only the counters that the device has.
void write_set_counters(std::span<const gpu::oa::MetricSet> sets, const gpu::oa::Device& device,
                        TextBuffer& out);

}  // namespace hotline::text
