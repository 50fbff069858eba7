#include "gpu/oa/clock_map.h"

#include <algorithm>

namespace hotline::gpu::oa {
namespace {

using Wide = __int128_t;

// A real counter stays far below this, which leaves room for sums and products.
constexpr uint64_t kTickMask = (uint64_t{1} << 60) - 1;

}  // namespace

ClockMap::ClockMap(std::span<const Correlation> recorded, uint64_t ticks_per_second)
    : ticks_per_second_(ticks_per_second) {
  for (size_t i = 0; i < recorded.size(); ++i) {
    uint64_t ticks = recorded[i].gpu_ticks;
    if (i > 0) {
      // The register wraps too, at a width that the file does not tell. The CPU's clock does.
      const Correlation& before = recorded[i - 1];
      const Time elapsed =
          recorded[i].cpu_nanos - std::min(before.cpu_nanos, recorded[i].cpu_nanos);
      const auto expected =
          static_cast<uint64_t>(__uint128_t{elapsed} * ticks_per_second / kNanosPerSecond);
      const uint64_t step = ticks - before.gpu_ticks;
      const bool is_plain = ticks >= before.gpu_ticks && step >= expected / 4;
      ticks = recorded_ticks_.back() + (is_plain ? step : widen(step, expected));
    }
    const Point point{static_cast<Ticks>(ticks & kTickMask), recorded[i].cpu_nanos};
    recorded_ticks_.push_back(point.ticks);
    if (points_.empty() ||
        (point.ticks > points_.back().ticks && point.cpu >= points_.back().cpu)) {
      points_.push_back(point);
    }
  }
}

std::optional<Time> ClockMap::cpu_time(Ticks ticks) const {
  if (points_.empty() || (points_.size() == 1 && ticks_per_second_ == 0)) return std::nullopt;
  Point from = points_[0];
  Wide nanos = kNanosPerSecond;
  Wide per_ticks = ticks_per_second_;
  if (points_.size() > 1) {
    const auto to =
        std::ranges::upper_bound(points_.begin() + 1, points_.end() - 1, ticks, {}, &Point::ticks);
    from = to[-1];
    nanos = to->cpu - from.cpu;
    per_ticks = to->ticks - from.ticks;
  }
  Wide product = 0;
  if (__builtin_mul_overflow(Wide{ticks} - from.ticks, nanos, &product)) return std::nullopt;
  const Wide time = from.cpu + product / per_ticks;
  if (time < 0 || time > UINT64_MAX) return std::nullopt;
  return static_cast<Time>(time);
}

std::optional<double> ClockMap::measured_ticks_per_second() const {
  if (points_.size() < 2 || points_.back().cpu == points_.front().cpu) return std::nullopt;
  return static_cast<double>(points_.back().ticks - points_.front().ticks) * kNanosPerSecond /
         static_cast<double>(points_.back().cpu - points_.front().cpu);
}

}  // namespace hotline::gpu::oa
