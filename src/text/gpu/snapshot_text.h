// One interval of `gpu top`. Each ends with a newline and is valid on its own.
#pragma once

#include "base/text_buffer.h"
#include "gpu/live/snapshot.h"
#include "text/format.h"

namespace hotline::text {

// What precedes the first one: the header of CSV.
void write_snapshot_heading(Format format, TextBuffer& out);
void write_snapshot(const gpu::live::Snapshot& snapshot, Format format, TextBuffer& out);

}  // namespace hotline::text
