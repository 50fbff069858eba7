// The time on a recording's clock.
#pragma once

#include <ctime>

#include "profile/ids.h"

namespace hotline::capture {

inline Time now_on(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return now.tv_sec * kNanosPerSecond + now.tv_nsec;
}

}  // namespace hotline::capture
