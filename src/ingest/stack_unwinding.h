// Unwinds the stack memory that `--call-graph dwarf` put into each sample.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/lazy.h"
#include "ingest/locator.h"
#include "perfdata/sample.h"
#include "symbols/binaries.h"
#include "unwind/unwinder.h"

namespace hotline::ingest {

// The unwind rules of each module, opened when a stack first passes through it. Shared by threads.
class ModuleRules {
 public:
  ModuleRules(const process::History& history, const Origin& origin, symbols::Binaries& binaries);

  // Null if the recorded machine's stacks cannot be unwound.
  const unwind::Machine* machine() const { return machine_; }
  std::optional<unwind::CodeRange> code_in(const process::Region& region) const;

 private:
  std::unique_ptr<unwind::CodeRules> open(const Module& module) const;

  const process::History& history_;
  const Origin& origin_;
  symbols::Binaries& binaries_;
  const unwind::Machine* machine_;
  std::vector<Lazy<std::unique_ptr<unwind::CodeRules>>> rules_;
};

// There is one for each worker thread.
class StackUnwinding {
 public:
  StackUnwinding(const ModuleRules& rules, Locator& locator) : rules_(rules), locator_(locator) {}

  // Appends the user frames of the sample that the locator has entered, and says how they end.
  // Nothing if the thread had no user stack.
  std::optional<StackEnding> add_frames(const perf_event_attr& attr,
                                        const perfdata::SampleTail& sample,
                                        std::vector<LocationId>& frames);

 private:
  const ModuleRules& rules_;
  Locator& locator_;
  std::optional<unwind::Unwinder> unwinder_;
};

}  // namespace hotline::ingest
