// The order of a report's rows. It is total, and goes by names rather than ids.
#pragma once

#include <compare>

#include "analysis/report/tables.h"

namespace hotline::analysis {

// Equal only if the rows have the same value for the key.
std::strong_ordering compare_by(Key key, const Profile& profile, const ReportRow& a,
                                const ReportRow& b);

void sort_rows(std::span<ReportRow> rows, const Profile& profile, const ReportQuery& query,
               const ReportTable& table);

}  // namespace hotline::analysis
