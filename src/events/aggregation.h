// By what counts are summed.
#pragma once

#include <cstdint>

namespace hotline::events {

// Recordings hold these numbers.
enum class AggregationMode : uint8_t {
  Global,
  Socket,
  Die,
  Cluster,
  Cache,
  Core,
  Node,
  Cpu,
  Thread
};

struct Aggregation {
  AggregationMode mode = AggregationMode::Global;
  int32_t cache_level = 0;  // From 1; 0 is the last level that the machine has.
};

}  // namespace hotline::events
