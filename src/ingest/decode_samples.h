// The parallel pass: one row for each sample record, and the threads, locations and stacks that
// the rows refer to.
#pragma once

#include "base/progress.h"
#include "ingest/job.h"

namespace hotline::ingest {

// `changes` become the profile's task events. Returns the number of damaged records, whose rows
// have no event.
uint64_t decode_samples(const Job& job, std::vector<Change> changes, Profile& profile,
                        Progress& progress);

}  // namespace hotline::ingest
