#include "analysis/timeline/tracks.h"

#include <algorithm>
#include <utility>

namespace hotline::analysis {
namespace {

Stint stint_of(const Profile& profile, const Timeline& timeline, size_t row) {
  const Samples& samples = profile.samples;
  const Time end = timeline.recording_length;
  const Time begin = std::min(std::max(samples.time[row], timeline.origin) - timeline.origin, end);
  const bool is_waiting = profile.events[samples.event[row]].is_waiting;
  return {.begin = begin,
          .length = is_waiting ? std::min(samples.period[row], end - begin) : 0,
          .weight = {1, samples.period[row]}};
}

}  // namespace

void for_each_load(const Selection& selection, const Timeline& timeline,
                   FunctionRef<void(size_t row, Stint)> visit) {
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  std::vector<Table<ThreadId, Time>> last_times(profile.events.size());
  for (size_t row = 0; row < samples.size(); ++row) {
    const Event& event = profile.events[samples.event[row]];
    std::optional<Time> time = sampled_time(event, samples.period[row]);
    Stint stint = stint_of(profile, timeline, row);
    if (time && event.unit == EventUnit::Count) {
      // While the kernel still searches for the period, samples come faster than their rate.
      Table<ThreadId, Time>& lasts = last_times[samples.event[row].value];
      if (lasts.empty()) lasts = Table<ThreadId, Time>(profile.threads.size());
      const Time last = std::exchange(lasts[samples.thread[row]], stint.begin);
      if (last <= stint.begin) time = std::min(*time, stint.begin - last);
    }
    if (!selection.contains(row)) continue;
    if (time && !event.is_waiting) {
      stint.length = std::min(*time, stint.begin);
      stint.begin -= stint.length;
    }
    stint.weight = {0, time ? stint.length : samples.period[row]};
    visit(row, stint);
  }
}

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

uint32_t Tracks::track_of(size_t row) const {
  return first_track_[profile_.samples.thread[row]] + set_of_[profile_.samples.event[row]];
}

CellTable Tracks::tally(std::span<const uint32_t> key_of_row, Time step) const {
  return tally_cells(timeline_.recording_length, step, [&](StintSink sink) {
    for (size_t row = 0; row < key_of_row.size(); ++row) {
      if (key_of_row[row] == kNoKey) continue;
      Stint stint = stint_of(profile_, timeline_, row);
      stint.track = track_of(row);
      stint.key = key_of_row[row];
      sink(stint);
    }
  });
}

CellTable Tracks::tally_load(Time step) const {
  return tally_cells(timeline_.recording_length, step, [&](StintSink sink) {
    for_each_load(Selection(profile_), timeline_, [&](size_t row, Stint stint) {
      stint.track = track_of(row);
      sink(stint);
    });
  });
}

}  // namespace hotline::analysis
