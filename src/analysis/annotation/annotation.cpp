#include "analysis/annotation/annotation.h"

#include "analysis/short_names.h"

namespace hotline::analysis {

std::vector<bool> Annotation::inlined_from(std::string_view name) const {
  std::vector<bool> chains;
  chains.reserve(sources.size());
  for (const SourceChain& chain : sources) {
    chains.push_back(std::any_of(chain.begin(), chain.end() - 1, [&](const SourceLevel& level) {
      return is_short_for(name, level.function);
    }));
  }
  std::vector<bool> found;
  found.reserve(instructions.size());
  for (const AnnotatedInstruction& it : instructions)
    found.push_back(it.source && chains[*it.source]);
  return found;
}

}  // namespace hotline::analysis
