// The completion scripts in this folder. Each asks `hotline completion --suggest` what to offer.
#pragma once

#include <string_view>

namespace hotline::cli {

// Throws a UsageError unless `shell` is bash, zsh or fish.
std::string_view completion_script(std::string_view shell);

}  // namespace hotline::cli
