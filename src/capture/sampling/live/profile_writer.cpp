#include "capture/sampling/live/profile_writer.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

namespace hotline::capture {
namespace {

// Finding the places that are still in use takes a pass over all stacks.
constexpr uint64_t kIntervalsBetweenForgetting = 8;

// Returns the ids of the interval's threads.
std::vector<ThreadId> write_threads(const Interval& interval, const Profile& earlier,
                                    LiveProfile& live) {
  live.profile.threads.clear();
  absl::flat_hash_map<std::tuple<int32_t, int32_t, std::string_view>, ThreadId> known;
  const auto id_of = [&](const Thread& thread) {
    const auto [entry, is_new] = known.try_emplace({thread.pid, thread.tid, thread.name});
    if (is_new) entry->second = live.profile.threads.add(thread);
    return entry->second;
  };
  live.new_threads.assign(earlier.threads.size(), ThreadId::none());
  Table<ThreadId, uint8_t> is_used(earlier.threads.size());
  for (const ThreadId thread : earlier.samples.thread) is_used[thread] = 1;
  // The earlier ones come first, since the last thread of a process gives it its name.
  for (const ThreadId thread : is_used.ids()) {
    if (is_used[thread] != 0) live.new_threads[thread] = id_of(earlier.threads[thread]);
  }
  std::vector<ThreadId> ids(interval.threads.size());
  std::ranges::transform(interval.threads, ids.begin(), id_of);
  return ids;
}

void write_samples(const Interval& interval, std::span<const LocationId> locations,
                   std::span<const ThreadId> threads, Profile& profile) {
  Stacks& stacks = profile.stacks;
  if (stacks.storage.empty()) stacks.storage.emplace_back();
  Column<LocationId>& frames = stacks.storage.front();
  frames.resize(interval.frames.size());
  std::ranges::transform(interval.frames, frames.begin(),
                         [&](uint32_t place) { return locations[place]; });

  Samples& samples = profile.samples;
  const auto resize = [&](auto&... columns) { (columns.resize(interval.rows.size()), ...); };
  resize(samples.event, samples.thread, samples.time, samples.cpu, samples.period,
         samples.location);
  samples.count.resize(0);
  samples.stack.resize(0);
  stacks.rows.resize(0);
  const LocationId* frame = frames.data();
  for (size_t at = 0; at < interval.rows.size(); ++at) {
    const Interval::Row& row = interval.rows[at];
    samples.event[at] = row.event;
    samples.thread[at] = threads[row.thread];
    samples.cpu[at] = row.cpu;
    samples.period[at] = row.period;
    samples.location[at] = *frame++;
    if (row.stack_size == 0) continue;
    samples.stack.push_back(StackId::at(at));
    stacks.rows.push_back({std::exchange(frame, frame + row.stack_size), row.stack_size});
  }
}

}  // namespace

LiveProfile ProfileWriter::write(const Interval& interval, const Profile& earlier, Profile spare) {
  if (++written_ % kIntervalsBetweenForgetting == 0) code_.forget_unused(earlier);
  LiveProfile live{std::move(spare), code_.binaries(), interval.length};
  Profile& profile = live.profile;
  profile.series = interval.series;
  profile.diagnostics = interval.diagnostics;
  KnownCode::Numbering numbering = code_.write(interval, profile);
  write_samples(interval, numbering.of_place, write_threads(interval, earlier, live), profile);
  live.new_locations = std::move(numbering.of_earlier);
  return live;
}

}  // namespace hotline::capture
