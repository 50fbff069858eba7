#include "analysis/matching/stable_names.h"

#include <algorithm>
#include <array>

#include "binary/demangle.h"

namespace hotline::analysis {
namespace {

constexpr auto kCloneWords =
    std::to_array<std::string_view>({"cold", "isra", "constprop", "part", "llvm", "lto_priv",
                                     "localalias", "__uniq", "specialized", "argprom", "argelim"});

// Dots also occur in the names of Go and of JIT compilers, so only known words are cut.
std::string_view without_suffixes(std::string_view name) {
  // Only some symbol tables spell out versions such as @@GLIBC_2.34.
  if (const size_t at = name.find("@@"); at != std::string_view::npos && at > 0)
    name = name.substr(0, at);
  std::string_view rest = name;
  for (size_t dot = 0; (dot = rest.rfind('.')) != std::string_view::npos && dot > 0;) {
    const std::string_view word = rest.substr(dot + 1);
    rest = rest.substr(0, dot);
    if (std::ranges::count(kCloneWords, word) > 0) {
      name = rest;
    } else if (word.find_first_not_of("0123456789") != std::string_view::npos) {
      break;
    }
  }
  return name;
}

}  // namespace

std::string plain_name(const Function& function) {
  const bool may_have_parameters =
      !function.symbol.empty() && function.name.find('(') != std::string::npos;
  if (may_have_parameters) return std::string(without_suffixes(binary::demangle(function.symbol)));
  return std::string(without_suffixes(function.name));
}

std::string signature(const Function& function) {
  // One inlined function stands for all its overloads.
  if (function.symbol.empty() || function.kind == FunctionKind::Inlined)
    return plain_name(function);
  return std::string(without_suffixes(binary::demangle_with_parameters(function.symbol)));
}

std::string_view stable_name(const Module& module) {
  return module.name.starts_with("[JIT]") ? "[JIT]" : std::string_view(module.name);
}

}  // namespace hotline::analysis
