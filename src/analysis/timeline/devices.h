// Decides which of the sources' GPUs are one, and gives each GPU one name.
#pragma once

#include <span>

#include "analysis/timeline/timeline.h"

namespace hotline::analysis {

// A file's GPU joins the recording's only one whose name fits, if their loads agree over the time
// that they share. Of the two, one keeps its engines, which decide when the GPU is idle. Any other
// GPUs of equal names get their file's name added. The sources must be on the axis.
void settle_devices(std::span<TimedSource> sources);

}  // namespace hotline::analysis
