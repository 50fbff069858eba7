// Folded stacks: a line is "comm;root;…;leaf WEIGHT", and becomes one sample of that period.
#pragma once

#include <string_view>

#include "ingest/text/piece.h"

namespace hotline::ingest {

bool is_folded_line(std::string_view line);

// Whether the first field is a thread's name. It is a function in a text where some line has no
// other field, or begins with a program's entry.
bool folded_names_threads(std::string_view text);

TextPiece read_folded(std::string_view text, bool names_threads);
TextFrame describe_folded_frame(std::string_view spelling);

}  // namespace hotline::ingest
