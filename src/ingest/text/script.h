// The text of `perf script`. A sample begins with a line of
//   COMM [PID/]TID [CPU] TIME: PERIOD EVENT: IP SYMBOL+OFFSET (MODULE)
// in which any field may lack, as long as two of thread, time and event remain. With stacks, the
// place gives way to an indented line for each frame.
#pragma once

#include <string_view>

#include "ingest/text/piece.h"

namespace hotline::ingest {

bool begins_script_sample(std::string_view line);

TextPiece read_script(std::string_view text);
// The spelling is a frame's line, after those of the functions that are inlined at its address.
TextFrame describe_script_frame(std::string_view spelling);

}  // namespace hotline::ingest
