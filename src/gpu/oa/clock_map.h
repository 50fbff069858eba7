// Turns GPU ticks into CPU time, along straight lines between the recording's correlation points.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gpu/oa/file_format.h"
#include "profile/ids.h"

namespace hotline::gpu::oa {

// Ticks that never wrap, on the scale of the first correlation point. Earlier ones can be negative.
using Ticks = int64_t;

// The number nearest to `anchor` that has the low 32 bits of `wrapped`.
constexpr Ticks widen(uint64_t wrapped, uint64_t anchor) {
  return static_cast<Ticks>(anchor + static_cast<int32_t>(wrapped - anchor));
}

class ClockMap {
 public:
  ClockMap() = default;
  ClockMap(std::span<const Correlation> recorded, uint64_t ticks_per_second);

  // Of the recorded point with this index.
  Ticks ticks_of(size_t point) const { return recorded_ticks_[point]; }
  // Beyond the points, the nearest line goes on. Unknown if there is no point.
  std::optional<Time> cpu_time(Ticks ticks) const;
  // From the first point to the last.
  std::optional<double> measured_ticks_per_second() const;

 private:
  struct Point {
    Ticks ticks;
    Time cpu;
  };

  std::vector<Ticks> recorded_ticks_;
  std::vector<Point> points_;  // Rising on both clocks.
  uint64_t ticks_per_second_ = 0;
};

}  // namespace hotline::gpu::oa
