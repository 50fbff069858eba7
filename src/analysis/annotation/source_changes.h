// The source lines that go above an instruction: the function's own, and the innermost inlined
// one, each only when it changes.
#pragma once

#include "analysis/annotation/annotation.h"

namespace hotline::analysis {

struct SourceChanges {
  const SourceLevel* own = nullptr;
  const SourceLevel* inlined = nullptr;
};

// `before` is the chain of the last instruction that had one, or null.
SourceChanges source_changes(const SourceChain* before, const SourceChain& chain);

}  // namespace hotline::analysis
