// Some processors write the newest entry of a branch stack twice. Only the code tells such an echo
// from a loop: a branch can follow itself only if its target runs straight on to it.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <utility>

#include "analysis/filter.h"
#include "analysis/machine_code.h"

namespace hotline::analysis {

inline bool same_branch(const Branch& a, const Branch& b) {
  return a.from == b.from && a.to == b.to;
}

class Echoes {
 public:
  Echoes(const Selection& selection, const MachineCode& machine_code);

  // A selected sample's entries, newest first.
  std::span<const Branch> entries_without_echo(size_t row) const;

 private:
  using Edge = std::pair<LocationId, LocationId>;  // From, to.

  const Profile& profile_;
  absl::flat_hash_set<Edge> cannot_repeat_;
};

}  // namespace hotline::analysis
