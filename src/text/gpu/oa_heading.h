// What precedes the spans or the summary of an OA recording, in each format.
#pragma once

#include <string_view>

#include "text/gpu/oa_report.h"

namespace hotline::text {

// JSON: the object is left open, after the bracket of the array `list_key`.
// CSV: the counters' names follow `csv_columns`.
void write_oa_heading(const OaView& view, std::string_view list_key, std::string_view csv_columns,
                      TextBuffer& out);

}  // namespace hotline::text
