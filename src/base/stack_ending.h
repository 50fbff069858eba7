// Why a stack has no more frames. Recordings store these numbers.
#pragma once

#include <cstdint>

namespace hotline {

enum class StackEnding : uint8_t {
  ThreadEntry,  // The stack is complete.
  BeyondCopy,   // The next frame lies outside the stack memory that was copied.
  NoRules,      // Nothing says where the next frame is.
  BeyondLimit,  // There is no room for more frames.
};

}  // namespace hotline
