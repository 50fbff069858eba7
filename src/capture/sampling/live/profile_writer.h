// Turns each interval of `top` into a named Profile. Its tables also have what the samples of the
// profile before refer to, so that those can be carried over.
#pragma once

#include <memory>

#include "capture/sampling/live/known_code.h"

namespace hotline::capture {

struct LiveProfile {
  Profile profile;  // Without events, and without the times of its samples.
  std::shared_ptr<symbols::Binaries> binaries;
  Time length = 0;
  // The new ids of what the earlier profile's samples refer to.
  Table<LocationId, LocationId> new_locations;
  Table<ThreadId, ThreadId> new_threads;
};

class ProfileWriter {
 public:
  ProfileWriter(Origin origin, bool names_inlines) : code_(std::move(origin), names_inlines) {}

  // `earlier` is the last result with any of its samples, or is empty. `spare` is one that nobody
  // needs: fresh pages would be much of what a refresh costs.
  LiveProfile write(const Interval& interval, const Profile& earlier, Profile spare);

 private:
  KnownCode code_;
  uint64_t written_ = 0;
};

}  // namespace hotline::capture
