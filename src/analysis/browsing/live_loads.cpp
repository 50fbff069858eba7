#include "analysis/browsing/live_loads.h"

#include <algorithm>
#include <map>

#include "analysis/timeline/tracks.h"
#include "gpu/summary.h"

namespace hotline::analysis {
namespace {

constexpr size_t kMostSteps = 500;  // More than a terminal has columns.

using Processes = std::map<int32_t, ProcessLoad>;

// With a new step that is not yet known.
LoadLane& lane_called(Loads& history, const std::string& name, bool is_gpu) {
  const auto found = std::ranges::find(history.lanes, name, &LoadLane::name);
  if (found != history.lanes.end()) return *found;
  return history.lanes.emplace_back(LoadLane{name, is_gpu, true, {std::nullopt}});
}

void add_cpu_loads(const Profile& profile, Time length, Loads& history, Processes& processes) {
  std::optional<double>& all = lane_called(history, "CPU", false).values.back();
  const Table<EventId, EventWeight> each_once(profile.events.size(), {{1, 1}, {1, 1}});
  const std::vector<EventId> counted = event_sets(profile, each_once).front().events;
  if (length == 0 || !sampled_time(profile.events[counted.front()], 1)) return;
  const Samples& samples = profile.samples;
  Table<ThreadId, Time> times(profile.threads.size());
  for (size_t row = 0; row < samples.size(); ++row) {
    if (std::ranges::count(counted, samples.event[row]) == 0) continue;
    times[samples.thread[row]] +=
        *sampled_time(profile.events[samples.event[row]], samples.period[row]);
  }
  all = 0;
  for (const ThreadId id : profile.threads.ids()) {
    const Thread& thread = profile.threads[id];
    if (times[id] == 0 || is_idle_task(thread)) continue;
    ProcessLoad& process = processes[thread.pid];
    process = {thread.pid, thread.process_name,
               process.cpu.value_or(0) + percent(times[id], length)};
    *all += percent(times[id], length);
  }
}

void add_gpu_loads(const Profile& profile, Loads& history, Processes& processes) {
  for (const Series& series : profile.series) {
    if (series.role != SeriesRole::EngineBusy) continue;
    const std::optional<double> mean = gpu::mean_between(series.readings, 0, UINT64_MAX);
    if (!series.pid) {
      std::optional<double>& load = lane_called(history, series.device, true).values.back();
      load = std::max(load, mean);
      continue;
    }
    const std::string name = series.name.substr(0, series.name.rfind('['));
    ProcessLoad& process =
        processes.try_emplace(*series.pid, ProcessLoad{*series.pid, name}).first->second;
    process.gpu = std::max(process.gpu, mean);
  }
}

// The idle task also serves interrupts, which is work.
bool is_idling(const Function& function) {
  const auto has = [&](std::string_view word) {
    return function.name.find(word) != std::string::npos;
  };
  return has("idle") || has("halt") || function.kind == FunctionKind::Unknown;
}

}  // namespace

void add_interval(LiveLoads& loads, const Profile& profile, Time length) {
  for (LoadLane& lane : loads.history.lanes) {
    if (lane.values.size() == kMostSteps) lane.values.erase(lane.values.begin());
    lane.values.emplace_back();
  }
  Processes processes;
  add_cpu_loads(profile, length, loads.history, processes);
  add_gpu_loads(profile, loads.history, processes);
  loads.samples = profile.samples.size();
  loads.processes.clear();
  for (auto& [pid, process] : processes) loads.processes.push_back(std::move(process));
  std::ranges::stable_sort(loads.processes, std::greater(),
                           [](const ProcessLoad& it) { return std::max(it.cpu, it.gpu); });
}

void drop_hidden_samples(Profile& profile, HiddenCode hidden) {
  Samples& samples = profile.samples;
  std::vector<uint8_t> is_kept(samples.size());
  for (size_t row = 0; row < samples.size(); ++row) {
    const bool is_idle = is_idle_task(profile.threads[samples.thread[row]]);
    is_kept[row] = 1;
    if (!is_idle && !hidden.user && !hidden.kernel) continue;
    const Location& location = profile.locations[samples.location[row]];
    const bool is_user = profile.modules[location.module].privilege == Privilege::User;
    is_kept[row] = !(is_user ? hidden.user : hidden.kernel) &&
                   !(is_idle && is_idling(profile.functions[location.function]));
  }
  if (std::ranges::count(is_kept, 0) == 0) return;
  const auto thin = [&](auto&... columns) {
    const auto thin_one = [&](auto& column) {
      size_t kept = 0;
      for (size_t row = 0; row < column.size(); ++row) {
        if (is_kept[row] != 0) column[kept++] = column[row];
      }
      column.resize(kept);
    };
    (thin_one(columns), ...);
  };
  thin(samples.event, samples.thread, samples.time, samples.cpu, samples.period, samples.location,
       samples.stack);
}

}  // namespace hotline::analysis
