// The binaries that a recording names by build id.
#pragma once

#include <vector>

#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::ingest {

// Those in its header and then those of its mappings that have samples or frames, in order of
// path. `only_hit` drops the header's others, and adds hit files that have no id.
std::vector<perfdata::BuildIdEntry> build_ids_of(const perfdata::Recording& recording,
                                                 const Profile& profile, bool only_hit);

}  // namespace hotline::ingest
