// Paths that lead to one file, under any name.
#pragma once

#include <span>
#include <string>

namespace hotline::cli {

// False if either does not exist.
bool is_same_file(const std::string& one, const std::string& other);

// For recordings that are summed: throws a UsageError if one would count twice.
void refuse_repeats(std::span<const std::string> paths);

}  // namespace hotline::cli
