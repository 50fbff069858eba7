#include "symbols/module_code.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotline::symbols {
namespace {

constexpr std::string_view kStrippedInfix = "+0x";

}  // namespace

std::optional<CodeSymbol> ModuleCode::symbol_at(FileOffset offset, uint32_t generation) const {
  std::optional<CodeSymbol> found = find_symbol(offset, generation);
  if (found && found->kind == FunctionKind::Symbol) return found;

  const std::vector<RecordedSymbol>& recorded = module_.recorded_symbols;
  const auto after = std::ranges::upper_bound(recorded, offset, {}, &RecordedSymbol::start);
  if (after != recorded.begin() && offset - after[-1].start < after[-1].size) {
    const auto& [start, size, symbol] = after[-1];
    const bool is_stripped = symbol.starts_with(module_.name + std::string(kStrippedInfix));
    found = {symbol, is_stripped ? FunctionKind::Stripped : FunctionKind::Symbol, start, size,
             found ? std::min(found->same_until, start + size) : start + size};
  }
  if (found && after != recorded.end())
    found->same_until = std::min(found->same_until, after->start);
  return found;
}

CodeSymbol ModuleCode::symbol_of(const binary::FoundFunction& function, uint64_t shift) const {
  CodeSymbol symbol{.symbol = std::string(function.symbol),
                    .start = {function.start.value + shift},
                    .size = function.size,
                    .same_until = {function.same_until.value + shift}};
  if (function.is_plt_stub) symbol.symbol += "@plt";
  if (function.symbol.empty()) {
    symbol.symbol = fmt::format("{}{}{:x}", module_.name, kStrippedInfix, function.start.value);
    symbol.kind = FunctionKind::Stripped;
  }
  return symbol;
}

}  // namespace hotline::symbols
