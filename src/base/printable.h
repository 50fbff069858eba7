// Names come from other people's programs and files. These keep them plain text wherever they go.
#pragma once

#include <string>
#include <string_view>

#include "base/text_buffer.h"

namespace hotline {

// For terminals and line-based formats: each control character (C0, DEL and C1) becomes \xNN.
std::string printable(std::string_view text);
void put_printable(TextBuffer& out, std::string_view text);

// One CSV cell of text: quoted where needed, and with an apostrophe before anything that a
// spreadsheet would run as a formula.
void put_csv_text(TextBuffer& out, std::string_view text, std::string_view separator = ",");

}  // namespace hotline
