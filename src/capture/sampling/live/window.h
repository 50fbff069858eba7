// The last intervals of `top` as one named Profile, in which older samples weigh less.
#pragma once

#include <deque>
#include <memory>

#include "capture/sampling/live/interval.h"
#include "symbols/binaries.h"

namespace hotline::capture {

struct LiveProfile {
  Profile profile;  // Without events. Its series are those of the newest interval.
  std::shared_ptr<symbols::Binaries> binaries;
  size_t new_rows = 0;  // The first rows are the newest interval's, and have their full periods.
  Time length = 0;      // Of that interval.
};

class Window {
 public:
  // What a sample keeps of its weight with each interval. After kMostIntervals, under 2% is left.
  static constexpr double kDecay = 0.5;
  static constexpr size_t kMostIntervals = 6;
  // Samples and frames. Past this, a busy machine forgets sooner rather than grow.
  static constexpr size_t kMostEntries = 16'000'000;

  explicit Window(Origin origin) : origin_(std::move(origin)) {}

  // Without `decays`, all earlier intervals are forgotten. `spare` lends its memory: fresh pages
  // would be much of what a refresh costs.
  LiveProfile add(Interval interval, bool decays, Samples spare);

 private:
  void name(Profile& profile, const Table<ModuleId, const Binary*>& binaries) const;

  Origin origin_;
  std::shared_ptr<symbols::Binaries> binaries_ = std::make_shared<symbols::Binaries>();
  std::deque<Interval> intervals_;  // The newest first.
};

}  // namespace hotline::capture
