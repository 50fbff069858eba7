// The options that `record` and `run` share.
#pragma once

#include "capture/sampling/recorder.h"
#include "cli/options.h"

namespace hotline::cli {

// What to sample, and how often.
OptionTable sampling_options(capture::RecorderOptions& options);

}  // namespace hotline::cli
