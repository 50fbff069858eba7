// The flags that shape a comparison.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/comparison.h"
#include "cli/options.h"
#include "text/diff/diff.h"
#include "text/format.h"

namespace hotline::cli {

struct DiffOptions {
  std::vector<std::string> before;
  std::vector<std::string> after;
  analysis::DiffQuery query;
  text::Format format = text::Format::Text;
  text::DiffStyle style;
  std::optional<double> fail_above;
  std::optional<std::string> page_path;

  // The actions store into this object. `shared` holds those of other commands' options that diff
  // takes too; they get the letters that `perf diff` has for them.
  OptionTable options(OptionTable shared);

  // Fills both sides from the operands, or with perf's defaults. Throws a UsageError.
  void settle_sides(std::span<const std::string> operands);
};

}  // namespace hotline::cli
