// How a callchain that hotline unwound says that it is cut: it ends with PERF_CONTEXT_USER words
// that no address follows. To other readers those only switch to the context that they are in.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <vector>

#include "perfdata/sample.h"

namespace hotline::notes {

// The value is the number of words.
enum class Cut : uint8_t { None, BeyondCopy, NoRules, BeyondLimit };

inline void mark_cut(std::vector<uint64_t>& callchain, Cut cut) {
  callchain.insert(callchain.end(), static_cast<size_t>(cut), PERF_CONTEXT_USER);
}

inline Cut cut_of(perfdata::Words callchain) {
  size_t count = 0;
  while (count < callchain.size() && count < static_cast<size_t>(Cut::BeyondLimit) &&
         callchain[callchain.size() - 1 - count] == PERF_CONTEXT_USER) {
    ++count;
  }
  return static_cast<Cut>(count);
}

}  // namespace hotline::notes
