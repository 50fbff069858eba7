// Finds a function's loops in its control flow. A jump backwards is not enough: compilers move
// rare blocks to the end of a function, and those jump back without looping.
#pragma once

#include <cstdint>
#include <vector>

#include "disasm/instruction.h"

namespace hotline::disasm {

// The instructions from `first` to `last`, both included, as indexes into their Code.
struct Stretch {
  uint32_t first = 0;
  uint32_t last = 0;

  bool contains(uint32_t index) const { return first <= index && index <= last; }
  uint32_t size() const { return last - first + 1; }
};

struct Loop {
  uint32_t head = 0;          // The instruction that each iteration runs first.
  std::vector<Stretch> body;  // In order, with gaps between them. It includes inner loops.
  uint32_t depth = 1;         // 1 for an outermost loop.

  // The stretch of the body that holds an instruction, or null.
  const Stretch* stretch_at(uint32_t index) const;
};

// An outer loop comes before the loops inside it. Those deeper than kDeepestLoop are left out.
std::vector<Loop> find_loops(Code code);

constexpr uint32_t kDeepestLoop = 32;

}  // namespace hotline::disasm
