// The one pass over an OA file that checks its records and cuts it into chunks.
#pragma once

#include <deque>
#include <vector>

#include "gpu/oa/recording.h"

namespace hotline::gpu::oa {

// Chunks come back without their time bases, and point into `kept_spans`. Whatever follows a
// damaged record is left out, with a note.
std::vector<Chunk> index_file(const InputFile& file, Contents& contents,
                              std::deque<KeptSpan>& kept_spans);

}  // namespace hotline::gpu::oa
