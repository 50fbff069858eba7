// How to get from one frame to its caller's. Nearly every row of call frame information says one
// of two simple things, so a row is boiled down to a Rule once, and the Rule is what is cached.
#pragma once

#include <cstdint>

namespace hotline::unwind {

struct Rule {
  enum class Kind : uint8_t {
    FromStackPointer,  // CFA = sp + frame_size
    FromFramePointer,  // CFA = fp + frame_size
    FullRow,           // Too intricate for a Rule: expressions, or other registers.
    SignalReturn,      // The kernel saved every register above sp.
    ThreadEntry,       // There is no caller.
    Missing,
  };

  Kind kind = Kind::Missing;
  // For the first two kinds, the caller's sp is the CFA.
  int32_t frame_size = 0;
  int32_t return_offset = 0;         // pc = *(CFA + this); if 0, pc = the link register.
  int32_t frame_pointer_offset = 0;  // fp = *(CFA + this); if 0, fp is unchanged.
};

}  // namespace hotline::unwind
