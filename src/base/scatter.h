// The hash of the direct-mapped caches and small tables in hot loops: one multiplication.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hotline {

// A slot among 2^bits, for `bits` from 1 to 64. Neighbouring keys land far apart.
constexpr size_t scatter(uint64_t key, int bits) {
  constexpr uint64_t kGoldenFraction = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
  return key * kGoldenFraction >> (64 - bits);
}

}  // namespace hotline
