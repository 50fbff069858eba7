// Samples as stints on the axis. A track is one thread under one event set: its number is
// thread × sets + set, where threads are numbered among those that have samples.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/event_sets.h"
#include "analysis/timeline/cells.h"
#include "analysis/timeline/timeline.h"

namespace hotline::analysis {

// The nanoseconds that a sample stands for, where the recording tells.
inline std::optional<Time> sampled_time(const Event& event, uint64_t period) {
  if (event.unit == EventUnit::Nanoseconds) return period;
  if (!event.seconds_per_sample) return std::nullopt;
  return static_cast<Time>(*event.seconds_per_sample * kNanosPerSecond);
}

// Spreads each selected sample over the time that it stands for, and weighs it by that where it is
// known: a wait follows its sample, and work precedes it. What lies off the axis is left out, or it
// would pile up at the ends.
void for_each_load(const Selection& selection, const Timeline& timeline,
                   FunctionRef<void(size_t row, Stint)> visit);

// Borrows both arguments.
class Tracks {
 public:
  static constexpr uint32_t kNoKey = UINT32_MAX;

  Tracks(const Profile& profile, const Timeline& timeline);

  const Profile& profile() const { return profile_; }
  const std::vector<EventSet>& sets() const { return sets_; }
  const std::vector<ThreadId>& threads() const { return threads_; }
  uint32_t set_of(EventId event) const { return set_of_[event]; }

  // Periods by each sample's key, without the samples of kNoKey. A wait spreads over its length.
  CellTable tally(std::span<const uint32_t> key_of_row, Time step) const;
  // Of for_each_load().
  CellTable tally_load(Time step) const;

 private:
  uint32_t track_of(size_t row) const;

  const Profile& profile_;
  const Timeline& timeline_;
  std::vector<EventSet> sets_;
  std::vector<ThreadId> threads_;
  Table<EventId, uint32_t> set_of_;
  Table<ThreadId, uint32_t> first_track_;
};

}  // namespace hotline::analysis
