// The options that say what to watch, shared by the commands that capture.
#pragma once

#include "cli/options.h"
#include "host/target.h"

namespace hotline::cli {

// -p, -t, -a, -C and -G.
OptionTable target_options(host::Target& target);

}  // namespace hotline::cli
