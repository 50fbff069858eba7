// Several recordings as one profile, with the code matched as matching.h says and events matched by
// name. Threads keep their host. The clocks of different hosts are unrelated, so each host's times
// are moved to begin with the first host's.
#pragma once

#include <vector>

#include "profile/profile.h"

namespace hotline::analysis {

// Of what is optional, only stacks and source frames are kept. A function then stands for code of
// several builds, so its bounds say nothing about its locations. One profile is returned as it is.
Profile merge_profiles(std::vector<Profile> parts);

}  // namespace hotline::analysis
