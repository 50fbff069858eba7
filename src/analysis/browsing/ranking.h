// A report as the interactive views want it: one table, in which all the selected events count as
// one, and the ways from a row to the samples behind it.
#pragma once

#include <optional>
#include <vector>

#include "analysis/browsing/identity.h"
#include "analysis/trees/call_tree.h"

namespace hotline::analysis {

struct Ranking {
  ReportTable table;                 // Of one event.
  std::vector<Identity> identities;  // For each row.
  Weight selected;
  std::vector<Key> constant_keys;  // Those of the command and the module, if all rows agree.

  const Weight& whole() const { return table.events.front().whole; }
  const Cost& cost_of(size_t row) const { return table.costs_of(table.rows[row]).front(); }
};

Ranking rank_rows(const Selection& selection, const ReportQuery& query);

// The part of `filter` that has the row's context. With `in_own_code`, also only the samples that
// were taken in its module and function. Source files and lines are not told apart.
Filter filter_of_row(const Profile& profile, Filter filter, const Grouping& grouping,
                     const ReportRow& row, bool in_own_code);

// A thread of the process or the thread (as `key` says) that has most of the row's weight.
std::optional<ThreadId> heaviest_task(const Profile& profile, const Filter& filter,
                                      const Grouping& grouping, const ReportRow& row, Key key);

// The real function that holds most places of an inlined one; for any other, that function.
FunctionId host_of(const Profile& profile, FunctionId function);

}  // namespace hotline::analysis
