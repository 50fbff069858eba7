// Finds the functions that a typed name stands for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/filter.h"
#include "symbols/binaries.h"

namespace hotline::analysis {

struct NamedFunctions {
  std::vector<FunctionId> functions;  // In order of id; never empty.
  // If no function of its own has the name: the inlined one that `functions` hold copies of.
  std::string inlined;
};

// The whole name wins; else one that lacks only leading scopes or template arguments. `modules` are
// names or paths, or empty for any. Throws an Error that offers the nearest names.
NamedFunctions find_functions(const Profile& profile, symbols::Binaries& binaries,
                              std::string_view name, std::span<const std::string> modules);

}  // namespace hotline::analysis
