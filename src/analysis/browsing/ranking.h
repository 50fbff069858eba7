// A report as the interactive views want it: one table, in which all the events of a selection
// count as one.
#pragma once

#include <span>
#include <vector>

#include "analysis/browsing/identity.h"

namespace hotline::analysis {

struct Ranking {
  ReportTable table;                 // With a column for each selection.
  std::vector<Identity> identities;  // For each row.
  Weight selected;                   // By the first selection.
  std::vector<Key> constant_keys;    // Those of the command and the module, if all rows agree.

  const Weight& whole(size_t column = 0) const { return table.events[column].whole; }
  const Cost& cost_of(size_t row, size_t column = 0) const {
    return table.costs_of(table.rows[row])[column];
  }
};

// The selections differ in their events. The first decides the order.
Ranking rank_rows(std::span<const Selection> selections, const ReportQuery& query);
// Its rows count branch entries.
Ranking rank_branches(const Selection& selection, const ReportQuery& query);

// The keys that describe a row at this level of a hierarchy.
Grouping down_to(Grouping grouping, uint32_t level);

}  // namespace hotline::analysis
