// `report --total-cycles` in each format: the paths, the costliest first.
#pragma once

#include "analysis/branches/ranking.h"
#include "base/output.h"
#include "text/report/style.h"

namespace hotline::text {

void write_total_cycles_text(const Profile& profile, const analysis::PathRanking& ranking,
                             const ReportStyle& style, Output& out);
void write_total_cycles_json(const Profile& profile, const analysis::PathRanking& ranking,
                             const ReportStyle& style, Output& out);
void write_total_cycles_csv(const Profile& profile, const analysis::PathRanking& ranking,
                            const ReportStyle& style, Output& out);

}  // namespace hotline::text
