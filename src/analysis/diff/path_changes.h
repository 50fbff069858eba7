// The mean cycles of each path between two branches, before and after. A path is known by its
// function and by where it starts and ends in it, so it is found wherever the function has moved.
#pragma once

#include <optional>
#include <vector>

#include "analysis/diff/runs.h"

namespace hotline::symbols {
class Binaries;
}

namespace hotline::analysis {

struct PathChange {
  uint32_t function = 0;  // In Matching::functions.
  std::string part;       // The linker's symbol, for a clone or a cold part; else empty.
  int64_t start = 0;      // Bytes from the function's start.
  int64_t end = 0;
  uint64_t timings_before = 0;
  uint64_t timings_after = 0;
  Change cycles;  // A side without timings has no mean, and the margin is then infinite.

  bool is_on_both_sides() const { return timings_before > 0 && timings_after > 0; }
};

// Nothing unless every run was loaded with records of all taken branches.
std::optional<std::vector<PathChange>> compare_paths(const Runs& runs,
                                                     std::span<symbols::Binaries* const> binaries,
                                                     const Matching& matching);

}  // namespace hotline::analysis
