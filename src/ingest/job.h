// What the passes of loading a perf.data all read, and none of them changes.
#pragma once

#include "ingest/load_options.h"
#include "ingest/locator.h"
#include "ingest/side_band.h"
#include "ingest/stack_unwinding.h"
#include "notes/notes.h"
#include "perfdata/recording.h"
#include "symbols/binaries.h"

namespace hotline::ingest {

struct Job {
  const perfdata::Recording& recording;
  const Origin& origin;
  const SideBand& side_band;
  symbols::Binaries& binaries;
  LoadOptions options;  // Less what the recording does not have.
  ReuseTimes reuse_times;
  const notes::Notes& notes;
  ModuleRules rules{side_band.history(), origin, binaries};
};

}  // namespace hotline::ingest
