// stat and stat record, from settled options to the exit status.
#pragma once

#include <optional>
#include <string>

#include "cli/stat/stat_options.h"

namespace hotline::cli {

int count_live(StatOptions& options, const std::optional<std::string>& recording_path);

}  // namespace hotline::cli
