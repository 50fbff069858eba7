// The parts of a report that come from branch records, as text.
#pragma once

#include <string_view>

#include "analysis/branches/history.h"
#include "text/report/report.h"

namespace hotline::text {

std::string_view branch_key_title(analysis::Key key);
void put_branch_label(TextBuffer& out, analysis::Key key, const Profile& profile,
                      const analysis::ReportRow& row, const LabelStyle& style);

// "main+0x47"
void put_code_place(TextBuffer& out, const Profile& profile, LocationId location,
                    const LabelStyle& style);
// "file.c:12", or else as above.
void put_line_or_place(TextBuffer& out, const Profile& profile, LocationId location,
                       const LabelStyle& style);

// "1.78  [ 42.3%]". It borrows its arguments.
TextColumn ipc_column(const Report& report, const analysis::ReportTable& table);

// "main file.c:12 (predicted:97.0% cycles:3.1)"
void put_history_step(TextBuffer& out, const Profile& profile, const analysis::HistoryStep& step,
                      const LabelStyle& style);

}  // namespace hotline::text
