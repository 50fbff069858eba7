// Times in seconds, as numbers and as text.
#pragma once

#include "base/text_buffer.h"
#include "profile/ids.h"

namespace hotline {

constexpr double in_seconds(auto nanos) { return static_cast<double>(nanos) / kNanosPerSecond; }

// Exact, to the microsecond or the nanosecond. The whole seconds are right-aligned in `width`.
inline void put_timestamp(TextBuffer& out, Time time, bool with_nanos, size_t width = 0) {
  const Time nanos = time % kNanosPerSecond;
  out.decimal(time / kNanosPerSecond, width);
  out.put('.');
  with_nanos ? out.decimal(nanos, 9, '0') : out.decimal(nanos / 1000, 6, '0');
}

}  // namespace hotline
