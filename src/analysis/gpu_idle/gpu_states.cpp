#include "analysis/gpu_idle/gpu_states.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "gpu/tracks.h"

namespace hotline::analysis {
namespace {

constexpr size_t kMaxEngines = 256;

bool describes_engine(const Series& series) {
  return series.role == SeriesRole::EngineBusy && !series.pid;
}

Time typical_reading_length(const Series& series) {
  std::vector<Time> lengths;
  lengths.reserve(series.readings.size());
  for (const Reading& reading : series.readings) lengths.push_back(reading.end - reading.begin);
  return gpu::median(std::move(lengths));
}

// Sweeps over the engines' readings. Each step ends at the next edge of any of them.
std::vector<Reading> busiest_engine(std::vector<std::span<const Reading>> engines,
                                    const TimedSource& source, Time length, double idle_below) {
  std::vector<Reading> load;
  for (int64_t now = 0, end = static_cast<int64_t>(length); now < end;) {
    int64_t next = end;
    double busiest = -1;
    bool knows_all = true;
    for (std::span<const Reading>& rest : engines) {
      while (!rest.empty() && source.on_axis(rest[0].end) <= now) rest = rest.subspan(1);
      const bool is_covered = !rest.empty() && source.on_axis(rest[0].begin) <= now;
      if (!rest.empty()) {
        next = std::min(next, source.on_axis(is_covered ? rest[0].end : rest[0].begin));
      }
      if (is_covered && std::isfinite(rest[0].value)) {
        busiest = std::max(busiest, rest[0].value);
      } else {
        knows_all = false;
      }
    }
    if (knows_all || busiest >= idle_below) {
      load.push_back({static_cast<Time>(now), static_cast<Time>(next), busiest});
    }
    now = next;
  }
  return load;
}

void judge(GpuStates& gpu, const Stretches& judged, double idle_below) {
  for (const Reading& reading : gpu.load) {
    for (const TimeRange window : judged.touching({reading.begin, reading.end})) {
      (reading.value < idle_below ? gpu.idle : gpu.busy)
          .append({std::max(reading.begin, window.begin), std::min(reading.end, window.end)});
    }
  }
  gpu.unknown = judged.total() - gpu.idle.total() - gpu.busy.total();
}

}  // namespace

void Stretches::append(TimeRange range) {
  if (range.end <= range.begin) return;
  if (!ranges_.empty() && ranges_.back().end == range.begin) {
    ranges_.back().end = range.end;
  } else {
    ranges_.push_back(range);
    total_before_.push_back(total_);
  }
  total_ += range.end - range.begin;
}

Time Stretches::before(Time time) const {
  const size_t index =
      std::ranges::upper_bound(ranges_, time, {}, &TimeRange::end) - ranges_.begin();
  if (index == ranges_.size()) return total_;
  return total_before_[index] + (time - std::min(time, ranges_[index].begin));
}

std::span<const TimeRange> Stretches::touching(TimeRange range) const {
  const auto first = std::ranges::upper_bound(ranges_, range.begin, {}, &TimeRange::end);
  return {first, std::ranges::lower_bound(first, ranges_.end(), range.end, {}, &TimeRange::begin)};
}

std::vector<GpuStates> gpu_states(const Timeline& timeline, const Stretches& judged,
                                  double idle_below) {
  std::vector<GpuStates> gpus;
  for (const TimedSource& source : timeline.sources) {
    for (const Series& first : source.series) {
      const bool is_known = std::ranges::find(gpus, first.device, &GpuStates::device) != gpus.end();
      if (!describes_engine(first) || is_known) continue;
      GpuStates& gpu = gpus.emplace_back(GpuStates{.device = first.device});
      std::vector<std::span<const Reading>> engines;
      for (const Series& series : source.series) {
        if (!describes_engine(series) || series.device != gpu.device) continue;
        if (engines.size() == kMaxEngines) fail("a GPU has more than {} engines", kMaxEngines);
        engines.emplace_back(series.readings);
        gpu.resolution =
            std::max({gpu.resolution, series.resolution, typical_reading_length(series)});
      }
      gpu.load = busiest_engine(std::move(engines), source, timeline.length, idle_below);
      judge(gpu, judged, idle_below);
    }
  }
  return gpus;
}

}  // namespace hotline::analysis
