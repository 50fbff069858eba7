// `report --total-cycles` in each format: the paths, the costliest first.
#pragma once

#include "analysis/branches/ranking.h"
#include "base/output.h"
#include "text/format.h"
#include "text/report/style.h"

namespace hotline::text {

void write_total_cycles(const Profile& profile, const analysis::PathRanking& ranking, Format format,
                        const ReportStyle& style, Output& out);

}  // namespace hotline::text
