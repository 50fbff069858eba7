// Which function lay at an address, as a JIT compiler put new code over old. Time is counted in
// generations: a new one begins whenever an address is used again.
#pragma once

#include <cstdint>
#include <vector>

#include "symbols/jit/jit_files.h"

namespace hotline::symbols {

class JitHistory {
 public:
  enum class Times : uint8_t {
    Known,     // On the recording's clock.
    Unusable,  // On another clock: code at a reused address cannot be told apart.
    Absent,    // A map file, where a later line replaces an earlier one.
  };

  JitHistory() = default;
  // `functions` are in order of time.
  JitHistory(std::vector<JitFunction> functions, Times times);

  bool empty() const { return functions_.empty(); }
  bool is_ambiguous() const { return is_ambiguous_; }
  // When each generation but the first began.
  const std::vector<Time>& reuse_times() const { return reuse_times_; }
  const JitFunction* find(RuntimeAddress address, uint32_t generation) const;

 private:
  // A function of up to 2^level bytes is filed under the one or two blocks of that size that it
  // touches, so that a look-up reads one block of each level, however the functions overlap.
  struct Filing {
    uint32_t level;
    uint64_t block;
    uint32_t generation;
    uint32_t function;

    auto operator<=>(const Filing&) const = default;
  };

  std::vector<JitFunction> functions_;
  std::vector<Filing> filings_;  // Sorted.
  uint64_t levels_ = 0;          // A bit for each level in use.
  std::vector<Time> reuse_times_;
  bool is_ambiguous_ = false;
};

}  // namespace hotline::symbols
