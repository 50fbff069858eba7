#include "gpu/logs/sample_times.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "gpu/tracks.h"

namespace hotline::gpu::logs {
namespace {

// A pause of more intervals than this is a gap in the log, not a slow sample.
constexpr Time kLongestSample = 10;

using DateOrder = std::optional<int64_t> Timestamp::*;

// How far the clock moves in all, if every date can be read in this order.
std::optional<double> distance_travelled(std::span<const Timestamp> stamps, DateOrder order) {
  double distance = 0;
  for (size_t i = 0; i < stamps.size(); ++i) {
    if (!(stamps[i].*order)) return std::nullopt;
    if (i > 0) distance += std::llabs(*(stamps[i].*order) - *(stamps[i - 1].*order));
  }
  return distance;
}

SampleTimes even_times(size_t count, Time begin, Time interval) {
  if (interval > (UINT64_MAX - begin) / (count + 1)) fail("the log would last for centuries");
  SampleTimes times{.interval = interval};
  for (size_t i = 0; i < count; ++i, begin += interval) {
    times.stretches.push_back({begin, begin + interval});
  }
  return times;
}

// Several samples share each time, as when a spreadsheet has dropped the seconds. `ticks` are
// the samples at which the time changes.
SampleTimes times_from_coarse_clock(std::span<const int64_t> times, std::span<const size_t> ticks,
                                    std::optional<Time> interval, Activity& activity) {
  activity.clock = Clock::None;
  if (interval || ticks.size() < 2 || times[ticks.back()] <= times[ticks.front()]) {
    return times_from_interval(times.size(), interval, activity);
  }
  const Time estimate = (times[ticks.back()] - times[ticks.front()]) / (ticks.back() - ticks[0]);
  activity.notes.push_back(
      fmt::format("the log's times are coarser than its samples, which seem {:.3g} s apart; "
                  "--interval sets that",
                  static_cast<double>(estimate) / 1e9));
  return even_times(times.size(), 0, estimate);
}

}  // namespace

std::vector<int64_t> resolve_timestamps(std::span<const Timestamp> stamps, Activity& activity) {
  // A log moves on by a day, not by a month.
  const auto by_month = distance_travelled(stamps, &Timestamp::month_first);
  const auto by_day = distance_travelled(stamps, &Timestamp::day_first);
  if (!by_month && !by_day) fail("the log's dates mix day/month and month/day");
  const bool is_day_first = !by_month || (by_day && *by_day < *by_month);
  activity.clock = stamps[0].clock;
  if (by_month == by_day && stamps[0].month_first != stamps[0].day_first) {
    activity.clock = Clock::None;
    activity.notes.emplace_back(
        "the log's dates can be day/month or month/day, so its times count from its start");
  }
  std::vector<int64_t> times;
  int64_t rounds = 0;
  for (const Timestamp& stamp : stamps) {
    const int64_t time = *(is_day_first ? stamp.day_first : stamp.month_first);
    if (!times.empty() && time + rounds < times.back() - stamp.period / 2) rounds += stamp.period;
    times.push_back(time + rounds);
  }
  return times;
}

SampleTimes times_from_clock(std::span<const int64_t> times, std::optional<Time> interval,
                             Activity& activity) {
  std::vector<size_t> ticks;
  std::vector<Time> steps;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] == times[i - 1]) continue;
    ticks.push_back(i);
    steps.push_back(std::llabs(times[i] - times[i - 1]));
  }
  if (ticks.size() * 4 < (times.size() - 1) * 3) {
    return times_from_coarse_clock(times, ticks, interval, activity);
  }
  const Time usual = steps.empty() ? times_from_interval(1, interval, activity).interval
                                   : median(std::move(steps));
  SampleTimes result{.interval = usual};
  Time end = activity.clock == Clock::None ? usual : std::max<Time>(times[0], usual);
  result.stretches.push_back({end - usual, end});
  size_t steps_back = 0;
  for (size_t i = 1; i < times.size(); ++i) {
    const bool is_back = times[i] < times[i - 1];
    steps_back += is_back ? 1 : 0;
    const Time step = is_back ? usual : times[i] - times[i - 1];
    if (__builtin_add_overflow(end, step, &end)) fail("the log would last for centuries");
    result.stretches.push_back({end - (step / kLongestSample > usual ? usual : step), end});
  }
  if (steps_back > 0) {
    activity.notes.push_back(fmt::format(
        "the log's clock steps back ({}x); each such step counts as one interval", steps_back));
  }
  return result;
}

SampleTimes times_from_interval(size_t count, std::optional<Time> interval, Activity& activity) {
  if (!interval) {
    activity.notes.emplace_back(
        "the log does not tell its interval: assuming the tool's default of 1 s; "
        "--interval sets another");
  }
  return even_times(count, 0, interval.value_or(kNanosPerSecond));
}

}  // namespace hotline::gpu::logs
