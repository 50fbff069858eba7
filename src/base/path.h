// Paths as text. They often come from another machine, so nothing here looks at the file system.
#pragma once

#include <string_view>

namespace hotline {

// What follows the last slash, or all of `path` if it has none.
inline std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace hotline
