// For commands that must not write over their own input.
#pragma once

#include <filesystem>
#include <string>

namespace hotline::cli {

// False if either does not exist.
inline bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  return std::filesystem::equivalent(one, other, absent);
}

}  // namespace hotline::cli
