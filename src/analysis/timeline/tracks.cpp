#include "analysis/timeline/tracks.h"

#include <algorithm>
#include <utility>

namespace hotline::analysis {

Tracks::Tracks(const Profile& profile, const Timeline& timeline)
    : profile_(profile),
      timeline_(timeline),
      sets_(event_sets(Selection(profile))),
      set_of_(profile.events.size()),
      first_track_(profile.threads.size()) {
  for (uint32_t set = 0; set < sets_.size(); ++set) {
    for (const EventId event : sets_[set].events) set_of_[event] = set;
  }
  Table<ThreadId, uint8_t> has_samples(profile.threads.size());
  for (const ThreadId thread : profile.samples.thread) has_samples[thread] = 1;
  for (const ThreadId thread : profile.threads.ids()) {
    if (!has_samples[thread]) continue;
    first_track_[thread] = static_cast<uint32_t>(threads_.size() * sets_.size());
    threads_.push_back(thread);
  }
}

Stint Tracks::stint_of(size_t row) const {
  const Samples& samples = profile_.samples;
  const EventId event = samples.event[row];
  const Time end = timeline_.recording_length;
  const Time begin =
      std::min(std::max(samples.time[row], timeline_.origin) - timeline_.origin, end);
  return {
      .begin = begin,
      .length = profile_.events[event].is_waiting ? std::min(samples.period[row], end - begin) : 0,
      .track = first_track_[samples.thread[row]] + set_of_[event],
      .weight = {1, samples.period[row]}};
}

CellTable Tracks::tally(std::span<const uint32_t> key_of_row, Time step) const {
  return tally_cells(timeline_.recording_length, step, [&](StintSink sink) {
    for (size_t row = 0; row < key_of_row.size(); ++row) {
      if (key_of_row[row] == kNoKey) continue;
      Stint stint = stint_of(row);
      stint.key = key_of_row[row];
      sink(stint);
    }
  });
}

CellTable Tracks::tally_load(Time step) const {
  std::vector<Time> last_times(threads_.size() * sets_.size());
  const Samples& samples = profile_.samples;
  return tally_cells(timeline_.recording_length, step, [&](StintSink sink) {
    for (size_t row = 0; row < samples.size(); ++row) {
      const Event& event = profile_.events[samples.event[row]];
      Stint stint = stint_of(row);
      const std::optional<Time> time = sampled_time(event, samples.period[row]);
      stint.weight = {0, time.value_or(samples.period[row])};
      if (time && !event.is_waiting) {
        // While the kernel still searches for the period, samples come faster than their rate.
        const Time last = std::exchange(last_times[stint.track], stint.begin);
        if (event.unit == EventUnit::Count && last <= stint.begin) {
          stint.weight.period = std::min(*time, stint.begin - last);
        }
        stint.length = std::min(stint.weight.period, stint.begin);
        stint.begin -= stint.length;
      }
      sink(stint);
    }
  });
}

}  // namespace hotline::analysis
