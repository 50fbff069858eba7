// One time axis for a recording and the files that were logged beside it. The axis begins at the
// first sample. Each file keeps its own times, and a shift that puts them on the axis.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "gpu/activity.h"
#include "profile/profile.h"

namespace hotline::analysis {

// What the user knows about the files' clocks.
struct ClockOptions {
  std::optional<int64_t> gpu_offset;  // Where each GPU file begins, whatever its clock.
  int32_t oa_clock = CLOCK_MONOTONIC;
  std::string zone;  // Of timestamps that name none: "+02:00" or "Europe/Oslo"; empty for local.
};

struct LoggedFile {
  std::string name;
  gpu::Activity activity;
  bool is_gpu = true;
};

// How a file's place on the axis was found.
enum class Alignment : uint8_t {
  Recorded,  // It is part of the recording.
  ByCpuClock,
  ByLocalTime,
  ByWallClock,
  AtOffset,
  Alone,  // There is no recording with times.
  // These begin with the recording, for want of better.
  FileHasNoClock,
  NoWallReference,
  OtherCpuClock,
};

struct TimedSource {
  std::string name;
  bool is_gpu = true;  // Else it holds counts, which the options about clocks leave alone.
  Alignment alignment = Alignment::Recorded;
  int64_t shift = 0;
  int64_t begin = 0;  // Of its data, on the axis.
  int64_t end = 0;
  bool misses_recording = false;
  std::vector<Series> series;  // Only one source has a GPU's engines.
  std::vector<Span> spans;
  std::vector<std::string> notes;  // From its reader.

  int64_t on_axis(Time time) const { return static_cast<int64_t>(time) + shift; }
};

struct Timeline {
  Time origin = 0;            // On the recording's clock.
  Time recording_length = 0;  // 0 if no sample has a time.
  Time length = 0;            // To the end of the recording, or of a file that overlaps it.
  ClockOptions clocks;
  std::vector<TimedSource> sources;
};

// The profile may be empty. Throws a UsageError for an unknown zone.
Timeline make_timeline(const Profile& profile, std::vector<LoggedFile> files,
                       const ClockOptions& clocks = {});

}  // namespace hotline::analysis
