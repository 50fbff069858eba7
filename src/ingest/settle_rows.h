// Makes rows of samples out of rows of records, where the two differ. A damaged record is no
// sample. A record that read counters is one sample for each counter that moved since it was last
// read, weighted by how far it moved.
#pragma once

#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::ingest {

void settle_rows(const perfdata::Recording& recording, uint64_t damaged, Profile& profile);

}  // namespace hotline::ingest
