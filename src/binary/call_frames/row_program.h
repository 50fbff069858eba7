// An entry holds its table of rows as a program that changes one row step by step, as section 6.4
// of DWARF 5 describes. This runs it.
#pragma once

#include "binary/call_frames.h"
#include "binary/call_frames/frame_section.h"

namespace hotline::binary {

// Throws an Error if the program is damaged or uses an unknown instruction.
FrameRow run_to_address(const FrameSection& section, const FrameEntry& entry, ElfAddress address);

}  // namespace hotline::binary
