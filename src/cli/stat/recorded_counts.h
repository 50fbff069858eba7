// stat report, from options and a recording to text.
#pragma once

#include "cli/stat/stat_options.h"
#include "perfdata/recording.h"

namespace hotline::cli {

void report_counts(StatOptions& options, const perfdata::Recording& recording);

}  // namespace hotline::cli
