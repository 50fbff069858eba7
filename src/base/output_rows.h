// A long list of like rows, rendered in parallel.
#pragma once

#include <algorithm>

#include "base/output.h"

namespace hotline {

using RenderRows = FunctionRef<void(size_t begin, size_t end, TextBuffer&)>;

// Renders rows 0 to count - 1, `grain` at a time, and writes them in order.
inline void write_rows(Output& out, size_t count, size_t grain, RenderRows render) {
  out.write_pieces((count + grain - 1) / grain, [&](size_t piece, TextBuffer& text) {
    render(piece * grain, std::min(count, (piece + 1) * grain), text);
  });
}

}  // namespace hotline
