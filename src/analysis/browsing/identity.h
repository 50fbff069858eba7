// Numbers that stand for the same thing in each loading of a recording, where ids do not. They let
// a view keep its place when a fuller or a newer profile arrives. They last as long as the process.
#pragma once

#include <cstdint>

#include "analysis/report/tables.h"

namespace hotline::analysis {

using Identity = uint64_t;

Identity identity_of(const Profile& profile, FunctionId function);
Identity identity_of(const Profile& profile, const Grouping& grouping, const ReportRow& row);
// Of one step along a path.
Identity identity_below(Identity parent, Identity child);

// None if the profile does not have it.
FunctionId find_function(const Profile& profile, Identity identity);

}  // namespace hotline::analysis
