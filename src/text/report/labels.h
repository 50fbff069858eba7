// The value of each key as text.
#pragma once

#include <string_view>

#include "analysis/report/tables.h"
#include "text/report/style.h"
#include "text/table.h"

namespace hotline::text {

// These two are not yet printable.
std::string_view function_name(const Function& function, const LabelStyle& style);
std::string_view source_file_name(const Profile& profile, SourceFileId file,
                                  const LabelStyle& style);

// Printable, and with " (inlined)" where that is so.
void put_function(TextBuffer& out, const Function& function, const LabelStyle& style);

// "[.] ", "[k] " and so on.
std::string_view privilege_mark(Privilege privilege);

// Spaces in it give a column its least width.
std::string_view key_title(analysis::Key key, const LabelStyle& style);

void put_label(TextBuffer& out, analysis::Key key, const Profile& profile,
               const analysis::ReportRow& row, const LabelStyle& style);

// Borrows all its arguments.
TextColumn key_column(analysis::Key key, const Profile& profile, const analysis::ReportTable& table,
                      const LabelStyle& style);

}  // namespace hotline::text
