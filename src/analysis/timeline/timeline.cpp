#include "analysis/timeline/timeline.h"

#include <absl/time/time.h>

#include <algorithm>
#include <set>

#include "analysis/timeline/devices.h"
#include "base/error.h"

namespace hotline::analysis {
namespace {

// Longer than any run, and short enough that sums of a few such times cannot overflow.
constexpr Time kLongestAxis = Time{1} << 60;

// Of a file's own times, and of its shift, so that their sum fits in 64 bits with a sign.
constexpr int64_t kLatestTime = (int64_t{1} << 62) - 1;
constexpr size_t kMaxGpus = 256;

using Wide = __int128_t;

absl::TimeZone zone_called(const std::string& name) {
  absl::Time midnight;
  if (absl::ParseTime("%Ez", name, &midnight, nullptr)) {
    return absl::FixedTimeZone(static_cast<int>(-absl::ToUnixSeconds(midnight)));
  }
  absl::TimeZone zone;
  if (!absl::LoadTimeZone(name, &zone)) {
    fail_usage("unknown time zone '{}': give an offset such as +02:00, or a name such as UTC",
               name);
  }
  return zone;
}

// What turns a time of day, read as if it were UTC, into the time since the epoch.
int64_t zone_correction(int64_t local_time, const std::string& zone) {
  const absl::Time as_if_utc = absl::FromUnixSeconds(local_time / int64_t{kNanosPerSecond});
  if (zone.empty()) {  // The C library, which the logger used too, knows more forms of TZ.
    std::tm fields = absl::ToTM(as_if_utc, absl::UTCTimeZone());
    fields.tm_isdst = -1;
    return absl::ToInt64Nanoseconds(absl::FromTimeT(std::mktime(&fields)) - as_if_utc);
  }
  const absl::CivilSecond civil = absl::ToCivilSecond(as_if_utc, absl::UTCTimeZone());
  return absl::ToInt64Nanoseconds(absl::FromCivil(civil, zone_called(zone)) - as_if_utc);
}

TimedSource unshifted(std::string name, std::vector<Series> series, std::vector<Span> spans) {
  std::erase_if(series, [](const Series& each) { return each.readings.empty(); });
  TimedSource source{.name = std::move(name), .begin = INT64_MAX};
  std::set<std::string_view> devices;
  const auto cover = [&](Time begin, Time end, std::string_view device) {
    if (std::max(begin, end) > kLatestTime)
      fail("{} has a time beyond 146 years on its clock", source.name);
    if (!device.empty()) devices.insert(device);
    if (devices.size() > kMaxGpus) fail("{} has more than {} GPUs", source.name, kMaxGpus);
    source.begin = std::min(source.begin, source.on_axis(begin));
    source.end = std::max(source.end, source.on_axis(end));
  };
  for (const Series& each : series)
    cover(each.readings.front().begin, each.readings.back().end, each.device);
  for (const Span& span : spans) cover(span.begin, span.end, span.device);
  source.begin = std::min(source.begin, source.end);
  source.series = std::move(series);
  source.spans = std::move(spans);
  return source;
}

void shift_by(TimedSource& source, Wide wanted) {
  const auto shift = static_cast<int64_t>(
      std::clamp<Wide>(source.shift + wanted, -kLatestTime, kLatestTime) - source.shift);
  source.shift += shift;
  source.begin += shift;
  source.end += shift;
}

// --gpu-clock is about GPU files. Counts are always on the monotonic clock.
int32_t cpu_clock_of(const LoggedFile& file, const ClockOptions& clocks) {
  return file.is_gpu ? clocks.oa_clock : CLOCK_MONOTONIC;
}

Alignment alignment_of(const LoggedFile& file, const Origin& origin, const Timeline& timeline) {
  const gpu::Clock clock = file.activity.clock;
  if (file.is_gpu && timeline.clocks.gpu_offset) return Alignment::AtOffset;
  if (timeline.recording_length == 0) return Alignment::Alone;
  if (clock == gpu::Clock::None) return Alignment::FileHasNoClock;
  if (clock == gpu::Clock::Monotonic) {
    const bool is_same = origin.clock_id == cpu_clock_of(file, timeline.clocks);
    return is_same ? Alignment::ByCpuClock : Alignment::OtherCpuClock;
  }
  if (!origin.clock_reference) return Alignment::NoWallReference;
  return clock == gpu::Clock::Wall ? Alignment::ByWallClock : Alignment::ByLocalTime;
}

Wide shift_for(const TimedSource& source, gpu::Clock clock, const Origin& origin,
               const Timeline& timeline) {
  const Wide to_start = clock == gpu::Clock::None ? 0 : -source.begin;
  const auto from_wall = [&] {
    const ClockReference& reference = *origin.clock_reference;
    return Wide{reference.time} - reference.wall_nanos - timeline.origin;
  };
  switch (source.alignment) {
    case Alignment::ByCpuClock:
      return -Wide{timeline.origin};
    case Alignment::ByWallClock:
      return from_wall();
    case Alignment::ByLocalTime:
      return from_wall() + zone_correction(source.begin, timeline.clocks.zone);
    case Alignment::AtOffset:
      return to_start + *timeline.clocks.gpu_offset;
    default:
      return to_start;
  }
}

// Without a recording, files that share a clock and overlap on it keep their distances.
void line_up_with_each_other(std::span<TimedSource> sources, std::span<const LoggedFile> files) {
  std::vector<int64_t> delays(sources.size());
  for (size_t i = 0; i < sources.size(); ++i) {
    const gpu::Clock clock = files[i].activity.clock;
    if (sources[i].alignment != Alignment::Alone || clock == gpu::Clock::None) continue;
    for (size_t other = 0; other < sources.size(); ++other) {
      const int64_t later_by = sources[other].shift - sources[i].shift;
      if (files[other].activity.clock == clock && later_by < sources[other].end) {
        delays[i] = std::max(delays[i], later_by);
      }
    }
  }
  for (size_t i = 0; i < sources.size(); ++i) shift_by(sources[i], delays[i]);
}

Time recording_length(const Profile& profile) {
  const auto& events = profile.events;
  if (profile.samples.size() == 0 || std::ranges::none_of(events, &Event::has_time)) return 0;
  const Samples& samples = profile.samples;
  Time end = profile.last_sample_time + 1;
  if (std::ranges::any_of(events, &Event::is_waiting)) {
    for (size_t row = 0; row < samples.size(); ++row) {
      if (!events[samples.event[row]].is_waiting) continue;
      end = std::max(end, samples.time[row] + samples.period[row]);
    }
  }
  return std::min(kLongestAxis, end - profile.first_sample_time);
}

}  // namespace

Timeline make_timeline(const Profile& profile, std::vector<LoggedFile> files,
                       const ClockOptions& clocks) {
  if (!clocks.zone.empty()) zone_called(clocks.zone);
  Timeline timeline{.origin = profile.first_sample_time,
                    .recording_length = recording_length(profile),
                    .clocks = clocks};
  for (LoggedFile& file : files) {
    gpu::Activity& activity = file.activity;
    TimedSource source =
        unshifted(file.name, std::move(activity.series), std::move(activity.spans));
    source.notes = std::move(activity.notes);
    source.is_gpu = file.is_gpu;
    source.alignment = alignment_of(file, profile.origin, timeline);
    shift_by(source, shift_for(source, activity.clock, profile.origin, timeline));
    timeline.sources.push_back(std::move(source));
  }
  line_up_with_each_other(timeline.sources, files);

  if (!profile.series.empty() || !profile.spans.empty()) {
    TimedSource own = unshifted("the recording", profile.series, profile.spans);
    if (timeline.recording_length == 0) timeline.origin = own.begin;
    shift_by(own, -Wide{timeline.origin});
    timeline.sources.insert(timeline.sources.begin(), std::move(own));
  }
  settle_devices(timeline.sources);

  const auto recorded = static_cast<int64_t>(timeline.recording_length);
  int64_t end = recorded;
  for (TimedSource& source : timeline.sources) {
    source.misses_recording = recorded > 0 && (source.end <= 0 || source.begin >= recorded);
    if (!source.misses_recording) end = std::max(end, source.end);
  }
  timeline.length = std::min<Time>(end, kLongestAxis);
  return timeline;
}

}  // namespace hotline::analysis
