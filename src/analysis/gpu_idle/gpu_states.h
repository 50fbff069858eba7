// When each GPU was idle: while its busiest engine was under a threshold. A time at which an engine
// has no reading is unknown, unless another engine shows that the GPU was busy. Times are on the
// axis.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/time_ranges.h"
#include "analysis/timeline/timeline.h"

namespace hotline::analysis {

// Disjoint ranges in order of time.
class Stretches {
 public:
  // It begins no earlier than the last one ends, and is joined to that if they touch.
  void append(TimeRange range);

  const std::vector<TimeRange>& all() const { return ranges_; }
  Time total() const { return total_; }
  // How much of the range they cover.
  Time overlap(TimeRange range) const { return before(range.end) - before(range.begin); }
  std::span<const TimeRange> touching(TimeRange range) const;

 private:
  Time before(Time time) const;

  std::vector<TimeRange> ranges_;
  std::vector<Time> total_before_;
  Time total_ = 0;
};

struct GpuStates {
  std::string device;
  Time resolution = 0;        // The source says nothing about shorter stretches.
  std::vector<Reading> load;  // Of the busiest engine, in percent, on all of the axis.
  // These cover the judged time.
  Stretches idle;
  Stretches busy;
  Time unknown = 0;
};

// One for each device that has engine series.
std::vector<GpuStates> gpu_states(const Timeline& timeline, const Stretches& judged,
                                  double idle_below);

}  // namespace hotline::analysis
