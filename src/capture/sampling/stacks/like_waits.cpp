#include "capture/sampling/stacks/like_waits.h"

#include <cmath>

namespace hotline::capture {
namespace {

constexpr Time kLongestDraw = kNanosPerSecond / 50;
constexpr Time kOldestStack = 2 * kNanosPerSecond;

constexpr int kClassesPerDoubling = 4;

// Differences of a few microseconds are noise.
int class_of(Time length) {
  return static_cast<int>(kClassesPerDoubling * std::log2(static_cast<double>(length) + 16'000));
}

}  // namespace

// Copying makes a wait a little longer, so it also counts in the classes on either side.
void LikeWaits::add(Time end, Time length, std::span<const uint64_t> stack,
                    std::minstd_rand& random) {
  const int own = class_of(length);
  for (const int near : {own - 1, own, own + 1}) {
    Recent& drawn = by_length_[near];
    if (drawn.among == 0 || end - drawn.since > kLongestDraw) {
      drawn.among = 0;
      drawn.since = end;
    }
    if (drawn.enter(length, random)) drawn.stack.assign(stack.begin(), stack.end());
  }
}

std::span<const uint64_t> LikeWaits::draw(Time end, Time length) {
  const int own = class_of(length);
  for (const int step : {0, 1, -1, 2, -2}) {
    const auto found = by_length_.find(own + step);
    if (found == by_length_.end() || end - found->second.since > kOldestStack) continue;
    found->second.among = 0;  // The next copies begin a new draw.
    return found->second.stack;
  }
  return {};
}

}  // namespace hotline::capture
