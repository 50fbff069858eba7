// Where stat prints: standard error, as perf does, or -o, or --log-fd. Unlike other results, these
// are written as they come, since people follow the file.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/file.h"
#include "base/output.h"
#include "cli/stat/stat_options.h"
#include "events/counters.h"

namespace hotline::cli {

class StatOutput {
 public:
  // Throws if it cannot be written. What the file holds stays until the first text().
  explicit StatOutput(const StatOptions& options);

  Output& text();
  // Tells the user, unless that would land among lines that a program is going to parse.
  void tell(std::string_view note) const;
  // Tells once for each cause why counts are missing or partial.
  void explain_gaps(const events::CounterSet& set);

 private:
  const StatOptions& options_;
  Descriptor file_;
  int descriptor_;
  std::optional<Output> text_;
  std::set<std::string> explained_;
};

}  // namespace hotline::cli
