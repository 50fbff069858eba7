// How a callchain that hotline unwound says that it is cut: it ends with PERF_CONTEXT_USER words
// that no address follows, as many as the number of its StackEnding.
// To other readers those only switch to the context that they are in.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <vector>

#include "base/stack_ending.h"
#include "perfdata/sample.h"

namespace hotline::notes {

inline void mark_cut(std::vector<uint64_t>& callchain, StackEnding ending) {
  callchain.insert(callchain.end(), static_cast<size_t>(ending), PERF_CONTEXT_USER);
}

inline StackEnding ending_of(perfdata::Words callchain) {
  size_t count = 0;
  while (count < callchain.size() && count < static_cast<size_t>(StackEnding::BeyondLimit) &&
         callchain[callchain.size() - 1 - count] == PERF_CONTEXT_USER) {
    ++count;
  }
  return static_cast<StackEnding>(count);
}

}  // namespace hotline::notes
