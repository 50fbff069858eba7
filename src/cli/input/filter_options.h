// The flags that choose samples, for any command that reads a recording:
// -c/--comms, -d/--dsos, -S/--symbols, --pid, --tid, -C/--cpu, --time and --event.
#pragma once

#include <string>
#include <vector>

#include "analysis/filter.h"
#include "cli/options.h"

namespace hotline::cli {

class FilterOptions {
 public:
  // The actions store into this object.
  OptionTable options();

  // Throws if the flags ask for something that was not recorded, such as -C without CPUs.
  analysis::Filter filter(const Profile& profile) const;

  bool needs_names() const { return !filter_.symbols.empty(); }

  bool names_modules() const { return !filter_.dsos.empty(); }
  // --time as it was typed, or "".
  const std::string& time_text() const { return time_; }

 private:
  analysis::Filter filter_;
  std::string time_;
  std::vector<std::string> events_;
};

// One line that says why a result is empty, and points out a misspelt name in the filter.
std::string explain_empty_selection(const Profile& profile, const analysis::Filter& filter);

}  // namespace hotline::cli
