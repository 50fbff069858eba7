// The kernel's times as one number.
#pragma once

#include <cstdint>
#include <ctime>

namespace hotline {

inline uint64_t nanos_of(const timespec& time) {
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

}  // namespace hotline
