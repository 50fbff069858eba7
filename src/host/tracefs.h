// Where the kernel lists its tracepoints.
#pragma once

#include <optional>
#include <string>

#include "host/system.h"

namespace hotline::host {

// The folder that holds events/, as a path for System; nothing if this user cannot read one.
std::optional<std::string> find_tracefs(const System& system);

// Why there is none, with the command that fixes it.
std::string explain_missing_tracefs(const System& system);

}  // namespace hotline::host
