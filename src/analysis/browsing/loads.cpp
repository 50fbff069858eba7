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

LoadLane cpu_lane(const Selection& selection, const EventSet& events, const Timeline& timeline,
                  const Loads& loads) {
  const Profile& profile = selection.profile();
  const Event& first = profile.events[events.events.front()];
  const bool is_time = sampled_time(first, 1).has_value();
  const Time length = timeline.recording_length;
  const CellTable table = tally_cells(length, loads.step, [&](StintSink sink) {
    for_each_load(selection, timeline, [&](size_t row, Stint stint) {
      if (!is_time || !is_idle_task(profile.threads[profile.samples.thread[row]])) sink(stint);
    });
  });
  LoadLane lane{first.is_waiting ? "Wait" : is_time ? "CPU" : "Rate", false, is_time};
  lane.values.resize(loads.steps);
  for (size_t step = 0; step < std::min(loads.steps, table.bucket_count()); ++step) {
    const Time covered = is_time ? std::min(loads.step, length - step * loads.step) : loads.step;
    const size_t cell = table.starts[step];  // There is one track, and one key.
    const bool has_load = cell < table.starts[step + 1];
    lane.values[step] = percent(has_load ? table.cells[cell].weight.period : 0, covered);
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
  loads.lanes.push_back(cpu_lane(selection, events, timeline, loads));
  for (const std::string& device : gpus_of(profile)) {
    loads.lanes.push_back(gpu_lane(profile, device, loads));
  }
  return loads;
}

}  // namespace hotline::analysis
