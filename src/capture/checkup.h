// What this user can measure on this machine. Each ability is tried rather than assumed, and a gap
// is explained in the words that `record` and `stat` use when they run into it.
#pragma once

#include <string>
#include <vector>

#include "host/system.h"

namespace hotline::capture {

struct Check {
  std::string name;
  bool is_available = false;
  std::string detail;  // What it gives; or why it is missing, with the fix if there is one.
};

std::vector<Check> check_abilities(const host::System& system);

}  // namespace hotline::capture
