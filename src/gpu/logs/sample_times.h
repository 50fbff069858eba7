// The stretch of time that each sample of a log stands for. A sample describes the time before it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/activity.h"
#include "gpu/logs/timestamp.h"

namespace hotline::gpu::logs {

struct SampleTimes {
  std::vector<Reading> stretches;  // One for each sample, without a value.
  Time interval = 0;               // The usual one.
};

// One time for each stamp. Sets the activity's clock, and notes what is unclear.
std::vector<int64_t> resolve_timestamps(std::span<const Timestamp> stamps, Activity& activity);

// For samples that were taken at `times`. `interval` serves if those do not tell it.
SampleTimes times_from_clock(std::span<const int64_t> times, std::optional<Time> interval,
                             Activity& activity);

// For a log without times. Both tools write a sample each second unless told otherwise.
SampleTimes times_from_interval(size_t count, std::optional<Time> interval, Activity& activity);

}  // namespace hotline::gpu::logs
