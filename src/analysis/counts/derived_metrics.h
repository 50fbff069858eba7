// The figures that stand beside an event without being asked for, such as "insn per cycle".
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "events/event_spec.h"

namespace hotline::analysis {

enum class MetricStyle : uint8_t {
  Fine,     // Three decimals.
  Ratio,    // Two.
  Percent,  // Two, and a percent sign.
  Rate,     // For each second, shown in K, M or G.
  Chosen,   // One of -M.
};

struct DerivedMetric {
  std::string_view name;
  MetricStyle style;
  // Over raw counts: "this" is the event itself, "clock" the CPU time in nanoseconds, and other
  // names are generic events.
  std::string_view expression;
  bool is_extra = false;  // It has no column where its events are missing.
};

std::vector<DerivedMetric> derived_metrics_of(const events::EventSpec& event);

}  // namespace hotline::analysis
