// What went into a recording.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotline::capture {

struct FileTotals {
  uint64_t samples = 0;
  uint64_t lost_samples = 0;
  uint64_t cut_stacks = 0;
  uint64_t bytes = 0;
  std::vector<std::string> warnings;
};

}  // namespace hotline::capture
