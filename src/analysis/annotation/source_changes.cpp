#include "analysis/annotation/source_changes.h"

namespace hotline::analysis {

SourceChanges source_changes(const SourceChain* before, const SourceChain& chain) {
  const auto same_place = [](const SourceLevel& a, const SourceLevel& b) {
    return a.line == b.line && a.file == b.file;
  };
  SourceChanges changes;
  if (before == &chain) return changes;
  const bool moved = before == nullptr || !same_place(before->back(), chain.back());
  if (moved || (chain.size() == 1 && before->size() > 1)) changes.own = &chain.back();
  if (chain.size() > 1 && (moved || !same_place(before->front(), chain.front()))) {
    changes.inlined = &chain.front();
  }
  return changes;
}

}  // namespace hotline::analysis
