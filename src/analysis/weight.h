// What a set of samples amounts to. Sums are integers, so their order never shows in a result.
#pragma once

#include <cmath>
#include <cstdint>

namespace hotline::analysis {

struct Weight {
  uint64_t samples = 0;
  uint64_t period = 0;  // In the event's unit. Shares and rankings go by this.

  Weight& operator+=(const Weight& other) {
    samples += other.samples;
    period += other.period;
    return *this;
  }
  Weight operator-(const Weight& part) const {
    return {samples - part.samples, period - part.period};
  }
  bool operator==(const Weight&) const = default;
};

// The cost of some code.
struct Cost {
  Weight self;   // Samples that were taken in it.
  Weight total;  // Samples that have it anywhere on their stack, each counted once.

  Cost& operator+=(const Cost& other) {
    self += other.self;
    total += other.total;
    return *this;
  }
};

// From 0 to 100. Nothing is 0% of nothing.
inline double percent(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

// The smallest period that is at least `percent`, from 0 to 100, of the whole.
inline uint64_t least_period(double percent, uint64_t whole) {
  const double least = std::ceil(percent * static_cast<double>(whole) / 100);
  return least >= static_cast<double>(whole) ? whole : static_cast<uint64_t>(least);
}

}  // namespace hotline::analysis
