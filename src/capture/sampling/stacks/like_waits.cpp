#include "capture/sampling/stacks/like_waits.h"

#include <bit>

namespace hotline::capture {
namespace {

constexpr Time kLongestDraw = kNanosPerSecond / 50;
constexpr Time kOldestStack = 2 * kNanosPerSecond;

// Under 16 microseconds, and from there in steps of four times.
int class_of(Time length) { return (static_cast<int>(std::bit_width(length >> 14)) + 1) / 2; }

}  // namespace

void LikeWaits::add(Time end, Time length, std::span<const uint64_t> stack,
                    std::minstd_rand& random) {
  Recent& drawn = by_length_[class_of(length)];
  if (drawn.among == 0 || end - drawn.since > kLongestDraw) {
    drawn.among = 0;
    drawn.since = end;
  }
  if (drawn.enter(length, random)) drawn.stack.assign(stack.begin(), stack.end());
}

std::span<const uint64_t> LikeWaits::draw(Time end, Time length) {
  const auto found = by_length_.find(class_of(length));
  if (found == by_length_.end() || end - found->second.since > kOldestStack) return {};
  found->second.among = 0;  // The next copies begin a new draw.
  return found->second.stack;
}

}  // namespace hotline::capture
