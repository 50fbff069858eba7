// Ways to let one wait's stack stand for several. Each is drawn with a chance in proportion to its
// length, so that every stack's share of the time comes out right on average, whatever the pattern.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "profile/ids.h"

namespace hotline::capture {

struct DrawnStack {
  std::vector<uint64_t> stack;
  Time among = 0;  // The length of the waits that it was drawn from; 0 begins a new draw.

  // Enters a wait of some length. True if its stack is to be the one.
  bool enter(Time length, std::minstd_rand& random) {
    among += length;
    return std::uniform_int_distribution<Time>(1, among)(random) <= length;
  }
};

// Where switches are too frequent for a stack to be copied at each, the copies are a sample of a
// thread's waits. The length of every wait is known, so one without a copy takes the stack of a
// recent wait of about its length. Calls are in order of time.
class LikeWaits {
 public:
  void add(Time end, Time length, std::span<const uint64_t> stack, std::minstd_rand& random);
  // Empty if no such wait was seen lately.
  std::span<const uint64_t> draw(Time end, Time length);

 private:
  struct Recent : DrawnStack {
    Time since = 0;
  };

  absl::flat_hash_map<int, Recent> by_length_;
};

}  // namespace hotline::capture
