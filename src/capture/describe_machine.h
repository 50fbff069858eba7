// This machine and this command line, as the features of a perf.data.
#pragma once

#include <ctime>

#include "host/system.h"
#include "perfdata/features.h"

namespace hotline::capture {

// `clock` is the recording's; the result ties it to the wall clock.
perfdata::Features describe_machine(const host::System& system, clockid_t clock);

}  // namespace hotline::capture
