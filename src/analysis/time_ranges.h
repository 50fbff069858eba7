// Stretches of a recording, as --time spells them:
//   12.5,13   12.5,   ,13     seconds on the recording's clock, both ends included
//   +1,+2.5                   seconds since the first sample
//   10%/2     0%-25%          the second tenth; the first quarter
// Ranges of seconds are separated by spaces, and percentages by commas or spaces.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "profile/ids.h"

namespace hotline::analysis {

// [begin, end)
struct TimeRange {
  Time begin = 0;
  Time end = UINT64_MAX;

  bool contains(Time time) const { return begin <= time && time < end; }
  bool operator==(const TimeRange&) const = default;
};

// `first` and `last` are the times of the first and last samples. Throws a UsageError.
std::vector<TimeRange> parse_time_ranges(std::string_view text, Time first, Time last);

// A decimal number times `unit` nanoseconds, without the rounding of floating point.
std::optional<Time> parse_decimal_time(std::string_view text, Time unit = kNanosPerSecond);

}  // namespace hotline::analysis
