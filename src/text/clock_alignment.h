// How each logged file was put on the recording's time axis, in words.
#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace hotline::text {

// A line for each file that needed lining up. They may hold any bytes.
std::vector<std::string> alignment_lines(const analysis::Timeline& timeline);

}  // namespace hotline::text
