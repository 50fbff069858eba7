// The ways from a row of a Ranking to the samples and the code behind it.
#pragma once

#include <optional>

#include "analysis/report/tables.h"

namespace hotline::analysis {

// The part of `filter` that has the row's context. With `in_own_code`, also only the samples that
// were taken in its module and function. Source files and lines are not told apart, and the code
// of a branch is not that of its sample.
Filter filter_of_row(const Profile& profile, Filter filter, const Grouping& grouping,
                     const ReportRow& row, bool in_own_code);

// A thread of the process or the thread (as `key` says) that has most of the row's weight.
std::optional<ThreadId> heaviest_task(const Profile& profile, const Filter& filter,
                                      const Grouping& grouping, const ReportRow& row, Key key);

// The real function that holds most places of an inlined one; for any other, that function.
FunctionId host_of(const Profile& profile, FunctionId function);

// False if merged recordings may have had different code for it, or had it at different places.
bool is_of_one_build(const Profile& profile, FunctionId function);

}  // namespace hotline::analysis
