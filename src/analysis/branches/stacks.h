// The one walk over branch stacks, which settles which of them count and where a path begins.
#pragma once

#include <span>
#include <vector>

#include "analysis/filter.h"
#include "base/parallel.h"

namespace hotline::analysis {

// One sample's entries, newest first.
struct BranchStack {
  size_t row = 0;
  std::span<const Branch> entries;
  bool has_paths = false;  // Every taken branch was recorded.
};

// Calls visit(BranchStack) from many threads, for each row that `admits` and that has entries. The
// members of a group share their leader's stack, which is visited once.
template <typename Admits, typename Visit>
void for_each_branch_stack(const Profile& profile, Admits admits, Visit visit) {
  constexpr size_t kRowsAtOnce = 4096;
  const auto& rows = profile.samples.branches.rows;
  const auto was_visited = [&](size_t row) {
    for (size_t at = row; at > 0 && rows[at - 1].data() == rows[row].data(); --at) {
      if (!rows[at - 1].empty() && admits(at - 1)) return true;
    }
    return false;
  };
  parallel_ranges(rows.size(), kRowsAtOnce, [&](size_t row, size_t end) {
    for (; row < end; ++row) {
      if (rows[row].empty() || !admits(row) || was_visited(row)) continue;
      const Event& event = profile.events[profile.samples.event[row]];
      visit(BranchStack{row, rows[row], event.branches == BranchFilter::Any});
    }
  });
}

template <typename Visit>
void for_each_branch_stack(const Selection& selection, Visit visit) {
  for_each_branch_stack(
      selection.profile(), [&](size_t row) { return selection.contains(row); }, visit);
}

// Some processors fill the unused entries of a stack with zeros.
inline bool is_null_address(const Profile& profile, const Location& location) {
  return location.offset.value == 0 &&
         profile.modules[location.module].kind == ModuleKind::Unmapped;
}

}  // namespace hotline::analysis
