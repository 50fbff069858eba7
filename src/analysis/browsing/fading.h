// The memory of `top`. Equal samples share a row, and with each interval an eighth of the earlier
// samples is forgotten. They are picked evenly within each function, so a function's self cost
// fades smoothly, and no stack or address is favoured. The rows stay bounded at any rate.
#pragma once

#include <cstdint>

#include "profile/profile.h"

namespace hotline::analysis {

// The profile before, and the ids that its locations and threads have now.
struct EarlierSamples {
  const Profile& profile;
  const Table<LocationId, LocationId>& locations;
  const Table<ThreadId, ThreadId>& threads;
};

// `profile` has one interval's samples, without times, and their stacks in its first block. `seed`
// should differ from call to call. Unless `keeps_cpus`, the samples of all CPUs are summed.
void add_faded_samples(Profile& profile, const EarlierSamples& earlier, bool keeps_cpus,
                       uint32_t seed);

}  // namespace hotline::analysis
