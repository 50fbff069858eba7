// Where a CPU sits in a machine, be it this one or a recorded one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace hotline {

constexpr size_t kCacheLevels = 4;

// A level that is unknown is empty. Ids may be sparse, and unique only within the level above.
struct CpuPlace {
  std::optional<int32_t> socket;
  std::optional<int32_t> die;
  std::optional<int32_t> core;
  std::optional<int32_t> node;
  std::optional<int32_t> cluster;
  // For L1 to L4, the lowest CPU that shares the cache.
  std::array<std::optional<int32_t>, kCacheLevels> caches;
};

}  // namespace hotline
