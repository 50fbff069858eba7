// What changed between two sets of runs, by absolute cost, and whether noise can explain it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diff/path_changes.h"
#include "analysis/diff/runs.h"
#include "analysis/diff/tree_changes.h"
#include "analysis/keys.h"

namespace hotline::analysis {

enum class ChangeOrder : uint8_t { Size, Rise, Ratio };

struct DiffQuery {
  Grouping grouping{{Key::Module, Key::Function}};
  bool totals = true;  // Where every run has stacks.
  bool tree = false;
  bool only_in_baseline = false;
  ChangeOrder order = ChangeOrder::Size;
};

// What the keys say about a row. The rest is empty.
struct RowLabel {
  std::string_view comm;
  std::optional<int32_t> tid;
  std::optional<uint32_t> cpu;
  std::string_view module;
  std::string_view function;
  std::string_view file;
  uint32_t line = 0;
};

struct RowChange {
  RowLabel label;
  Change self;
  Change total;
};

// It borrows the text of the runs.
struct Comparison {
  size_t runs_before = 0;
  size_t runs_after = 0;
  Matching matching;
  Change whole;             // Of the selected samples.
  double scope_before = 0;  // 100%, whatever the filter's focus.
  bool has_totals = false;
  bool ignores_stacks = false;             // Only some runs have them.
  std::vector<RowChange> rows;             // By self cost, with the significant changes first.
  std::vector<const RowChange*> by_total;  // With totals: the same, by those.
  std::optional<std::vector<PathChange>> paths;  // Where every run has branch records.
  std::vector<NodeChange> tree;

  bool has_repeats() const { return runs_before + runs_after > 2; }
};

// `binaries` has an entry for each run. The profiles are left as unify_code() leaves them.
Comparison compare(Runs& runs, std::span<symbols::Binaries* const> binaries,
                   const DiffQuery& query);

// The rows whose self cost rose significantly, by more than `percent` of what it was and by more
// than 1% of everything.
std::vector<const RowChange*> regressions(const Comparison& comparison, double percent);

}  // namespace hotline::analysis
