// `report -b`: the report's tables, with a branch entry where those have a sample. Each entry
// weighs 1. Keys that do not say "From" describe its target, as in perf.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/report/tables.h"

namespace hotline::analysis {

// Needs a profile with branches. Each event has a table of its own; its whole counts samples, and
// entries as its period.
std::vector<ReportTable> branch_tables(const Selection& selection, const ReportQuery& query);

// One such table for all the selected events, as if they were `event`. Its rows are in no order.
ReportTable count_branches(const Selection& selection, const ReportQuery& query, EventId event);

// A key about the code at one end of a branch, as the same question about a sample.
struct SampleKey {
  Key key;
  ReportRow row;
};
std::optional<SampleKey> as_sample_key(Key key, const ReportRow& row);

// Whether the grouping has a key, or its like for either end of a branch.
bool asks_about(const Grouping& grouping, Key sample_key);

// Orders rows by one of the other branch keys.
uint64_t rank_by_trait(Key key, const BranchTraits& traits);

// The function whose IPC a row shows: the target's, unless the keys name only the source.
FunctionId ipc_function(const Grouping& grouping, const ReportRow& row);

}  // namespace hotline::analysis
