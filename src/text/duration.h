// A length of time in a sentence.
#pragma once

#include <fmt/format.h>

#include <string>

#include "profile/seconds.h"

namespace hotline::text {

// "100 ms" or "2.5 s", to three digits.
inline std::string duration_text(Time duration) {
  const double seconds = in_seconds(duration);
  if (seconds >= 100) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 0.9995 || duration == 0) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.3g} ms", seconds * 1000);
}

}  // namespace hotline::text
