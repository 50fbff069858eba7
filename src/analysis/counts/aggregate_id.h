// The identity of a part of a machine. Every mode is the same struct with other levels filled in,
// so ids of any size sort and compare without packing.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/cpu_place.h"
#include "events/aggregation.h"

namespace hotline::analysis {

using events::Aggregation;
using events::AggregationMode;

// A level is empty if the mode leaves it out, or if it is unknown.
struct AggregateId {
  AggregationMode mode = AggregationMode::Global;
  std::optional<int32_t> node;
  std::optional<int32_t> socket;
  std::optional<int32_t> die;
  std::optional<int32_t> cluster;
  std::optional<int32_t> cache_level;
  std::optional<int32_t> cache;
  std::optional<int32_t> core;
  std::optional<int32_t> cpu;
  std::optional<int32_t> task;

  auto operator<=>(const AggregateId&) const = default;
};

// `places` is by CPU number; a CPU outside it has unknown levels. It leaves `task` to the caller.
AggregateId aggregate_of_cpu(Aggregation aggregation, std::span<const CpuPlace> places,
                             int64_t cpu);

// "S0-D1-C3", "N2" or "CPU7", with "?" for an unknown level. Empty for Global and Thread.
std::string label_of(const AggregateId& id);

// Whether the mode sums several CPUs by their place.
constexpr bool needs_topology(AggregationMode mode) {
  return mode != AggregationMode::Global && mode < AggregationMode::Cpu;
}

}  // namespace hotline::analysis
