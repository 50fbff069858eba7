// What the views ask src/analysis. A question is a value that owns all it needs, so that any thread
// can answer it, and an answer keeps the question, whose snapshot its ids belong to.
#pragma once

#include <memory>
#include <vector>

#include "analysis/browsing/ranking.h"
#include "analysis/browsing/row_samples.h"
#include "analysis/trees/subtree.h"
#include "tui/snapshot.h"

namespace hotline::tui {

struct Scope {
  SnapshotPointer snapshot;
  std::shared_ptr<const Settings> settings;
  analysis::Filter filter;

  const Profile& profile() const { return snapshot->profile; }
  bool has_stacks() const { return !profile().samples.stack.empty(); }
  analysis::Selection selection() const { return analysis::Selection(profile(), filter); }
  bool operator==(const Scope&) const = default;
};

// What a row stands for.
struct RowKind {
  std::vector<analysis::Key> keys;
  bool counts_branches = false;

  bool operator==(const RowKind&) const = default;
};

inline RowKind function_rows() { return {Settings{}.query.grouping.keys}; }

struct RankedRows;
struct RowsQuestion : Scope {
  RowKind rows;
  std::vector<size_t> events;  // Those with a column, among the snapshot's. The filter's is first.
  bool is_nested = false;
  bool has_totals = false;
  bool ranks_by_total = false;
  bool is_relative = false;

  analysis::Grouping grouping() const;
  RankedRows answer() const;
  bool operator==(const RowsQuestion&) const = default;
};
struct RankedRows : analysis::Ranking {
  RowsQuestion question;

  // Whether the rows that follow it are its parts.
  bool is_sum(uint32_t row) const {
    return question.is_nested && table.rows[row].level + 1 < question.rows.keys.size();
  }
  analysis::Grouping grouping_of(uint32_t row) const;
};

// The thread or the process that has most of a row.
struct TaskQuestion : Scope {
  std::shared_ptr<const RankedRows> ranking;
  uint32_t row = 0;
  analysis::Key key{};

  std::optional<ThreadId> answer() const;
  bool operator==(const TaskQuestion&) const = default;
};

inline analysis::Direction opposite(analysis::Direction direction) {
  using enum analysis::Direction;
  return direction == ToCallers ? ToCallees : ToCallers;
}

struct Tree;
struct TreeQuestion : Scope {
  analysis::Direction direction = analysis::Direction::ToCallers;
  FunctionId from = FunctionId::none();
  std::vector<analysis::Identity> path;  // Without `from`: what the stacks begin with.
  bool is_of_own_samples = false;        // The filter admits only those taken in the row's code.
  uint64_t min_period = 0;               // With `from`.

  Tree answer() const;
  bool operator==(const TreeQuestion&) const = default;
};
struct Tree : analysis::CallTree {
  TreeQuestion question;
  analysis::Weight in_scope;
  analysis::Weight selected;

  // Where the paths begin: the root, or the node of `from`.
  uint32_t start() const { return question.from.valid() && root().child_count > 0 ? 1 : 0; }
  analysis::Weight pruned(const analysis::CallNode& node) const {
    return pruned_weight(*this, node);
  }
};

struct Listing;
struct ListingQuestion : Scope {
  analysis::Identity function = 0;

  Listing answer() const;
  bool operator==(const ListingQuestion&) const = default;
};
struct Listing : analysis::Annotation {
  ListingQuestion question;
  std::shared_ptr<const analysis::Annotator> annotator;  // Null if the function is gone.
};

struct LoadQuestion : Scope {
  size_t event = 0;
  size_t most_steps = 0;

  analysis::Loads answer() const;
  bool operator==(const LoadQuestion&) const = default;
};

}  // namespace hotline::tui
