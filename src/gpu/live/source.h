// The one interface behind which each way of watching a GPU sits.
#pragma once

#include "gpu/tracks.h"

namespace hotline::gpu::live {

// The time since the last poll. In the first poll, which only sets baselines, it is empty.
struct Poll {
  Time begin = 0;
  Time end = 0;
  // Figures that move slowly or cost much are wanted in some polls only, for the time from here.
  std::optional<Time> details_begin;
  Time detail_period = 0;

  bool is_first() const { return begin == end; }
  Reading reading(double value) const { return {begin, end, value}; }
  Reading detail(double value) const { return {*details_begin, end, value}; }
};

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Adds what it has learnt since the last poll, and never throws for a figure that is missing.
  // A quantity's resolution never changes; left at zero, it is the polling period.
  virtual void read(const Poll& poll, Tracks& tracks) = 0;
};

}  // namespace hotline::gpu::live
