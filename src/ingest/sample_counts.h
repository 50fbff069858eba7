// How many samples each event has and lost, without the cost of decoding them.
#pragma once

#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::ingest {

// Both leave out records that are too damaged to tell their event.
Table<EventId, uint64_t> count_samples(const perfdata::Recording& recording);
Table<EventId, uint64_t> count_lost_samples(const perfdata::Recording& recording);

// Of a LostSamples record. Samples that a filter dropped were not lost.
uint64_t samples_lost_in(perfdata::Record record);

}  // namespace hotline::ingest
