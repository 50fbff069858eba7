// An OA recording span by span. The text is that of i915-perf-reader.
#pragma once

#include <span>

#include "base/output.h"
#include "gpu/oa/report.h"
#include "text/format.h"

namespace hotline::text {

struct OaView {
  const gpu::oa::Report& report;
  std::span<const gpu::oa::Counter> counters;
  Format format = Format::Text;
};

void write_oa_spans(const OaView& view, bool with_reports, Output& out);
// Totals for each context, with units.
void write_oa_summary(const OaView& view, Output& out);
// The counters themselves.
void write_counter_list(const OaView& view, Output& out);

}  // namespace hotline::text
