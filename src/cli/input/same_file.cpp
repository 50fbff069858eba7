#include "cli/input/same_file.h"

#include <sys/stat.h>

#include <optional>
#include <set>
#include <utility>

#include "base/error.h"

namespace hotline::cli {
namespace {

using Identity = std::pair<dev_t, ino_t>;

// Nothing for a device: what is written to one replaces nothing.
std::optional<Identity> identity_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || S_ISCHR(status.st_mode)) return std::nullopt;
  return Identity(status.st_dev, status.st_ino);
}

}  // namespace

bool is_same_file(const std::string& one, const std::string& other) {
  const std::optional<Identity> identity = identity_of(one);
  return identity && identity == identity_of(other);
}

void refuse_repeats(std::span<const std::string> paths) {
  std::set<Identity> seen;
  for (const std::string& path : paths) {
    const std::optional<Identity> identity = identity_of(path);
    if (identity && !seen.insert(*identity).second) {
      fail_usage("{} is given twice, and its samples would count twice", path);
    }
  }
}

}  // namespace hotline::cli
