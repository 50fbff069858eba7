// Whether a profile can be trusted: what was lost, cut, unnamed or skipped, and how much of it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "profile/profile.h"

namespace hotline::analysis {

enum class Flaw : uint8_t {
  SamplesLost,
  RecordsLost,  // Told only where the number of samples among them is unknown.
  Throttled,
  StacksBeyondCopy,  // These four are explained in Diagnostics.
  StacksWithoutRules,
  StacksBeyondLimit,
  StacksWithoutPointers,
  SamplesUnnamed,  // Taken in code without a name.
  CallersUnnamed,  // Called through code without a name, in other modules than those.
  AuxSkipped,      // Counts bytes.
  RecordsUnknown,
};

struct Finding {
  Flaw flaw = Flaw::SamplesLost;
  uint64_t count = 0;
  std::optional<double> percent;  // Of the samples, or of the user stacks.
  std::vector<ModuleId> modules;  // For unnamed code: where, most affected first.
};

// Empty if nothing is off by enough to change a conclusion. Shares are of the whole recording.
std::vector<Finding> verdict(const Profile& profile);

}  // namespace hotline::analysis
