// The passes that finish an annotation once it has instructions, sources and events.
#pragma once

#include "analysis/annotation/annotation.h"

namespace hotline::analysis {

// Spreads the function's paths and branches over its instructions.
void add_flow(const FunctionFlow& flow, Annotation& annotation);
// `counts` are those of a FunctionFlow, or empty.
void add_loops(std::span<const LoopCounts> counts, Annotation& annotation);
void add_hot_lines(Annotation& annotation);

}  // namespace hotline::analysis
