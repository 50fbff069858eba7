// A perf.data recording to a Profile.
#pragma once

#include <memory>

#include "base/progress.h"
#include "ingest/load_options.h"
#include "perfdata/recording.h"
#include "profile/profile.h"
#include "symbols/binaries.h"

namespace hotline::ingest {

// An optional column that the recording has no data for stays empty, even if it was asked for.
Profile load(std::shared_ptr<const perfdata::Recording> recording, const LoadOptions& options,
             symbols::Binaries& binaries, Progress& progress);

}  // namespace hotline::ingest
