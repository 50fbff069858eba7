// For what needs stacks, of a profile that may have none.
#pragma once

#include "profile/profile.h"

namespace hotline::analysis {

// If the profile has no stacks, gives each sample one that holds its location.
inline void ensure_stacks(Profile& profile) {
  if (!profile.samples.stack.empty()) return;
  Column<LocationId>& frames = profile.stacks.storage.emplace_back(profile.locations.size());
  for (const LocationId id : profile.locations.ids()) {
    frames[id.value] = id;
    profile.stacks.rows.push_back({&frames[id.value], 1});
  }
  for (const LocationId id : profile.samples.location) profile.samples.stack.push_back({id.value});
}

}  // namespace hotline::analysis
