// Puts a sample's stack together from wherever its event keeps the parts: the kernel's callchain, a
// deferred record, or the branch hardware's call stack. There is one for each worker thread.
#pragma once

#include <span>
#include <vector>

#include "ingest/description.h"
#include "ingest/job.h"
#include "ingest/locator.h"
#include "perfdata/sample.h"

namespace hotline::ingest {

struct ParsedSample {
  const perf_event_attr& attr;
  perfdata::SampleHead head;
  perfdata::SampleTail tail;
  Privilege privilege;
  LocationId location;
  notes::EventRole role;
};

class StackReader {
 public:
  StackReader(const Job& job, Locator& locator);

  // Leaf first, never empty, and valid until the next call. The locator has entered the sample.
  std::span<const LocationId> read(const ParsedSample& sample);

  // How the stacks ended, but for plain callchains: those are judged once they have names.
  const Diagnostics& counts() const { return counts_; }

 private:
  void add_callchain(perfdata::Words callchain, bool with_user_callers);
  void add_branch_calls(const ParsedSample& sample);
  void end_user_stack(StackEnding ending);

  const Job& job_;
  Locator& locator_;
  StackUnwinding unwinding_;
  size_t branch_capacity_;
  std::vector<LocationId> frames_;
  bool has_user_frame_ = false;
  Diagnostics counts_;
};

}  // namespace hotline::ingest
