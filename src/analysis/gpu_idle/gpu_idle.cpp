#include "analysis/gpu_idle/gpu_idle.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/timeline/tracks.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

constexpr uint32_t kNone = ThreadActivities::kNone;
// A thread waits alike if no more than this part of its time is spent differently.
constexpr double kMostUnlike = 0.1;
// To stand out, an activity takes this many times more of each idle second than of each busy one.
constexpr double kLeastRise = 1.15;
constexpr double kLeastLead = 0.005;  // And its share is larger by this much.

struct StateWeights {
  uint64_t idle = 0;
  uint64_t busy = 0;

  StateWeights& operator+=(const StateWeights& other) {
    idle += other.idle;
    busy += other.busy;
    return *this;
  }
};

double share(uint64_t part, uint64_t whole) { return percent(part, whole) / 100; }

// A sample on the axis. One that was running lasts a nanosecond and has all its weight there.
struct PlacedSample {
  TimeRange time;
  uint64_t weight_per_nanosecond;
};

PlacedSample place(const Profile& profile, const Timeline& timeline, size_t row) {
  const Event& event = profile.events[profile.samples.event[row]];
  const uint64_t period = profile.samples.period[row];
  const Time begin = profile.samples.time[row] - timeline.origin;
  if (event.is_waiting) return {{begin, begin + period}, 1};
  return {{begin, begin + 1}, sampled_time(event, period).value_or(period)};
}

Stretches judged_time(const Timeline& timeline, std::vector<TimeRange> wanted) {
  const Time length = timeline.recording_length > 0 ? timeline.recording_length : timeline.length;
  const auto on_axis = [&](Time time) {
    return std::min(length, time - std::min(time, timeline.origin));
  };
  if (wanted.empty()) wanted.emplace_back();
  std::ranges::sort(wanted, {}, &TimeRange::begin);
  Stretches judged;
  Time reached = 0;
  for (const TimeRange range : wanted) {
    judged.append({std::max(reached, on_axis(range.begin)), on_axis(range.end)});
    reached = std::max(reached, on_axis(range.end));
  }
  return judged;
}

// By activity. Ordered, so that sums of floating point come out the same each time.
using ThreadWeights = std::map<uint32_t, StateWeights>;

bool waits_alike(const ThreadWeights& weights, const ThreadActivities& activities) {
  StateWeights whole;
  StateWeights waiting;
  for (const auto& [activity, weight] : weights) {
    whole += weight;
    if (activities.all[activity].is_waiting) waiting += weight;
  }
  if (2 * waiting.idle <= whole.idle || 2 * waiting.busy <= whole.busy) return false;
  double difference = 0;
  for (const auto& [activity, weight] : weights) {
    difference += std::abs(share(weight.idle, whole.idle) - share(weight.busy, whole.busy));
  }
  return difference / 2 <= kMostUnlike;
}

class Comparison {
 public:
  Comparison(const Profile& profile, const Timeline& timeline, const ThreadActivities& activities,
             GpuIdle& gpu)
      : profile_(profile), timeline_(timeline), activities_(activities), gpu_(gpu) {}

  void run() {
    std::vector<StateWeights> weights(activities_.all.size());
    for (const auto& [tid, thread] : weigh_threads()) {
      if (waits_alike(thread, activities_)) left_out_.insert(tid);
      for (const auto& [activity, weight] : thread) {
        if (counts(tid, activity)) weights[activity] += weight;
      }
    }
    gpu_.threads_left_out = left_out_.size();
    const std::vector<uint32_t> rank_of = rank(weights);
    gpu_.cause_of_row.resize(activities_.of_row.size());
    for (size_t row = 0; row < activities_.of_row.size(); ++row) {
      const uint32_t activity = activities_.of_row[row];
      const bool has_cause = activity != kNone && counts(tid_of(row), activity);
      gpu_.cause_of_row[row] = has_cause ? rank_of[activity] : kNone;
    }
  }

 private:
  int32_t tid_of(size_t row) const { return profile_.threads[profile_.samples.thread[row]].tid; }

  bool counts(int32_t tid, uint32_t activity) const {
    return !activities_.all[activity].is_waiting || !left_out_.contains(tid);
  }

  std::map<int32_t, ThreadWeights> weigh_threads() const {
    absl::flat_hash_map<std::pair<int32_t, uint32_t>, StateWeights> sums;
    for (size_t row = 0; row < activities_.of_row.size(); ++row) {
      if (activities_.of_row[row] == kNone) continue;
      const auto [time, weight] = place(profile_, timeline_, row);
      sums[{tid_of(row), activities_.of_row[row]}] +=
          {gpu_.idle.overlap(time) * weight, gpu_.busy.overlap(time) * weight};
    }
    std::map<int32_t, ThreadWeights> threads;
    for (const auto& [key, weight] : sums) threads[key.first][key.second] = weight;
    return threads;
  }

  // Fills in the causes, and returns each activity's place among them.
  std::vector<uint32_t> rank(const std::vector<StateWeights>& weights) {
    StateWeights whole;
    for (const StateWeights& weight : weights) whole += weight;
    if (activities_.weighs_time && gpu_.idle.total() > 0) {
      gpu_.threads_while_idle = share(whole.idle, gpu_.idle.total());
    }
    std::vector<std::pair<IdleCause, uint32_t>> causes;
    for (uint32_t activity = 0; activity < weights.size(); ++activity) {
      const auto [idle, busy] = weights[activity];
      if (idle == 0 && busy == 0) continue;
      IdleCause cause{activities_.all[activity], share(idle, whole.idle), share(busy, whole.busy)};
      cause.stands_out =
          gpu_.busy.total() > 0 && cause.idle_share >= cause.busy_share + kLeastLead &&
          share(idle, gpu_.idle.total()) > kLeastRise * share(busy, gpu_.busy.total());
      causes.emplace_back(cause, activity);
    }
    std::ranges::stable_sort(causes, std::greater(), [](const auto& entry) {
      const IdleCause& cause = entry.first;
      return std::pair(cause.stands_out, cause.idle_share - cause.busy_share);
    });
    std::vector<uint32_t> rank_of(weights.size(), kNone);
    for (const auto& [cause, activity] : causes) {
      rank_of[activity] = static_cast<uint32_t>(gpu_.causes.size());
      gpu_.causes.push_back(cause);
    }
    return rank_of;
  }

  const Profile& profile_;
  const Timeline& timeline_;
  const ThreadActivities& activities_;
  GpuIdle& gpu_;
  absl::flat_hash_set<int32_t> left_out_;
};

}  // namespace

IdleExplanation explain_gpu_idle(const Profile& profile, const Timeline& timeline,
                                 const IdleOptions& options) {
  IdleExplanation result{options.idle_below, timeline.recording_length > 0};
  const Stretches judged = judged_time(timeline, options.filter.times);
  for (GpuStates& states : gpu_states(timeline, judged, options.idle_below)) {
    result.gpus.push_back({std::move(states)});
  }
  if (result.gpus.empty() || !result.has_samples) return result;

  Filter at_any_time = options.filter;  // A wait that begins before a range can reach into it.
  at_any_time.times.clear();
  const ThreadActivities activities = thread_activities(Selection(profile, at_any_time));
  result.has_waits = activities.has_waits;
  parallel_for(result.gpus.size(), [&](size_t gpu) {
    Comparison(profile, timeline, activities, result.gpus[gpu]).run();
  });
  return result;
}

CellTable tally_idle_time(const Profile& profile, const Timeline& timeline,
                          const IdleExplanation& explanation, Time step) {
  return tally_cells(timeline.recording_length, step, [&](StintSink sink) {
    for (uint32_t track = 0; track < explanation.gpus.size(); ++track) {
      const GpuIdle& gpu = explanation.gpus[track];
      for (size_t row = 0; row < gpu.cause_of_row.size(); ++row) {
        if (gpu.cause_of_row[row] == kNone) continue;
        const auto [time, weight] = place(profile, timeline, row);
        for (const TimeRange stretch : gpu.idle.touching(time)) {
          const Time begin = std::max(time.begin, stretch.begin);
          const Time length = std::min(time.end, stretch.end) - begin;
          const uint64_t samples = time.end - time.begin == 1 ? 1 : 0;
          sink({begin, length, track, gpu.cause_of_row[row], {samples, length * weight}});
        }
      }
    }
  });
}

}  // namespace hotline::analysis
