// The fields of /proc/PID/status.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/system.h"

namespace hotline::host {

// `task` is an id or "self", and `key` ends with its colon. Nothing if the task has gone.
std::optional<std::string> status_field(const System& system, std::string_view task,
                                        std::string_view key);

}  // namespace hotline::host
