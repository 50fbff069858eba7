// A profile in a few lines: where its CPU time went, and where its threads waited.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace hotline::analysis {

struct Share {
  double percent = 0;
  std::optional<Time> time;  // Known for clocks, and for cycles sampled by frequency.
};

struct HotFunction {
  FunctionId function{};
  Share self;
  Share total;
};

struct WaitingPlace {
  std::string_view thread_name;
  // The innermost function outside the C and C++ libraries, or else the leaf, and what it called.
  FunctionId caller{};
  FunctionId call = FunctionId::none();
  Share share;
};

struct Overview {
  std::string event;  // Empty if nothing but waiting was sampled.
  uint64_t samples = 0;
  std::optional<Time> cpu_time;
  std::vector<HotFunction> functions;  // By self cost.
  Time waiting_time = 0;               // Summed over threads.
  std::vector<WaitingPlace> waits;     // Longest first.

  uint64_t lost_samples = 0;
  std::optional<double> complete_stacks;  // In percent, rounded down to a tenth.
};

// Borrows the profile, which should have stacks.
Overview overview_of(const Profile& profile, size_t most_functions, size_t most_waits);

}  // namespace hotline::analysis
