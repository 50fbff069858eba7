#include "analysis/browsing/loads.h"

#include <algorithm>

#include "analysis/timeline/tracks.h"
#include "gpu/summary.h"

namespace hotline::analysis {
namespace {

Time step_for(Time length, size_t most_steps) {
  for (Time power = 1000;; power *= 10) {
    for (const Time step : {power, 2 * power, 5 * power}) {
      if ((length - 1) / step < most_steps) return step;
    }
  }
}

bool is_device_load(const Series& series) {
  return series.role == SeriesRole::EngineBusy && !series.pid && !series.readings.empty();
}

// Each sample is spread over the time that it stands for: a wait follows its sample's time, and
// work precedes it. What lies before the axis is left out, or it would pile up in the first step.
void add_sample(const Samples& samples, size_t row, const Event& event, const Loads& loads,
                std::vector<uint64_t>& sums) {
  const Time at = std::max(samples.time[row], loads.origin) - loads.origin;
  const std::optional<Time> length = sampled_time(event, samples.period[row]);
  if (!length) {
    sums[std::min<size_t>(at / loads.step, loads.steps - 1)] += samples.period[row];
    return;
  }
  Time begin = event.is_waiting ? at : at - std::min(at, *length);
  const Time end = event.is_waiting ? at + *length : at;
  for (size_t step = begin / loads.step; begin < end && step < loads.steps; ++step) {
    const Time until = std::min(end, (step + 1) * loads.step);
    sums[step] += until - std::exchange(begin, until);
  }
}

LoadLane cpu_lane(const Selection& selection, const EventSet& events, Time length,
                  const Loads& loads) {
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  const Event& first = profile.events[events.events.front()];
  const bool is_time = sampled_time(first, 1).has_value();
  std::vector<uint64_t> sums(loads.steps);
  for (size_t row = 0; row < samples.size(); ++row) {
    if (!selection.contains(row) || (is_time && is_idle_task(profile.threads[samples.thread[row]])))
      continue;
    add_sample(samples, row, profile.events[samples.event[row]], loads, sums);
  }
  LoadLane lane{first.is_waiting ? "Wait" : is_time ? "CPU" : "Rate", false, is_time};
  lane.values.resize(loads.steps);
  for (size_t step = 0; step < loads.steps && step * loads.step < length; ++step) {
    const Time covered = is_time ? std::min(loads.step, length - step * loads.step) : loads.step;
    lane.values[step] = percent(sums[step], covered);
  }
  return lane;
}

LoadLane gpu_lane(const Profile& profile, const std::string& device, const Loads& loads) {
  LoadLane lane{device, true};
  lane.values.resize(loads.steps);
  for (const Series& series : profile.series) {
    if (!is_device_load(series) || series.device != device) continue;
    for (size_t step = 0; step < loads.steps; ++step) {
      const Time begin = loads.origin + step * loads.step;
      lane.values[step] = std::max(lane.values[step],
                                   gpu::mean_between(series.readings, begin, begin + loads.step));
    }
  }
  return lane;
}

}  // namespace

double LoadLane::peak() const { return values.empty() ? 0 : std::ranges::max(values).value_or(0); }

std::vector<std::string> gpus_of(const Profile& profile) {
  std::vector<std::string> devices;
  for (const Series& series : profile.series) {
    if (is_device_load(series) && std::ranges::count(devices, series.device) == 0) {
      devices.push_back(series.device);
    }
  }
  return devices;
}

Loads loads_over_time(const Selection& selection, const EventSet& events, size_t most_steps) {
  const Profile& profile = selection.profile();
  const Timeline timeline = make_timeline(profile, {});
  if (timeline.recording_length == 0) return {};
  Loads loads{timeline.origin, step_for(timeline.length, std::max<size_t>(most_steps, 2))};
  loads.steps = (timeline.length - 1) / loads.step + 1;
  loads.lanes.push_back(cpu_lane(selection, events, timeline.recording_length, loads));
  for (const std::string& device : gpus_of(profile)) {
    loads.lanes.push_back(gpu_lane(profile, device, loads));
  }
  return loads;
}

}  // namespace hotline::analysis
