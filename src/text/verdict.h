// The verdict in words: a line for each finding, with what to do about it.
#pragma once

#include <string>
#include <vector>

#include "analysis/verdict.h"
#include "profile/profile.h"

namespace hotline::text {

// None if nothing is off. They hold names from the recording, so show them as text.
std::vector<std::string> verdict_lines(const Profile& profile);

}  // namespace hotline::text
