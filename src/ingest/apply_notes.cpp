#include "ingest/apply_notes.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "process/module_catalog.h"

namespace hotline::ingest {
namespace {

// A file without a build id that was overwritten in place is one module with two sets of names.
// Neither can be trusted then.
void settle(std::vector<RecordedSymbol>& symbols) {
  std::ranges::stable_sort(symbols, {}, &RecordedSymbol::start);
  const auto disagree = [](const RecordedSymbol& a, const RecordedSymbol& b) {
    return a.start == b.start && a.symbol != b.symbol;
  };
  if (std::ranges::adjacent_find(symbols, disagree) != symbols.end()) symbols.clear();
  symbols.erase(std::ranges::unique(symbols, {}, &RecordedSymbol::start).begin(), symbols.end());
}

void add_names(std::span<Module> named_modules, Table<ModuleId, Module>& modules) {
  if (named_modules.empty()) return;
  std::multimap<std::pair<std::string_view, BuildId>, Module*> by_identity;
  for (Module& module : modules) {
    by_identity.emplace(std::pair(std::string_view(module.path), module.build_id), &module);
  }
  for (Module& named : named_modules) {
    // A stream has no list of build ids, so there a module has only what its mapping told.
    auto [first, end] = by_identity.equal_range({named.path, named.build_id});
    if (first == end) std::tie(first, end) = by_identity.equal_range({named.path, {}});
    const Mapped identity{.inode = named.inode, .build_id = named.build_id};
    const auto match = std::find_if(first, end, [&](const auto& entry) {
      return process::could_be_same_file(*entry.second, identity);
    });
    if (match == end) continue;
    std::ranges::move(named.recorded_symbols, std::back_inserter(match->second->recorded_symbols));
  }
  for (Module& module : modules) settle(module.recorded_symbols);
}

}  // namespace

void apply_notes(notes::Notes& notes, Profile& profile) {
  add_names(notes.named_modules, profile.modules);
  profile.series = std::move(notes.measured.series);
  profile.spans = std::move(notes.measured.spans);

  std::vector<std::string>& warnings = profile.diagnostics.warnings;
  std::ranges::move(notes.warnings, std::back_inserter(warnings));
  if (!notes.roles.empty() && !notes.is_finished) {
    warnings.emplace_back("the recorder did not finish this file, which ends where it stopped");
  }
  if (const auto [shortened, dropped] = notes.overload; shortened + dropped > 0) {
    warnings.push_back(fmt::format(
        "the recorder fell behind, and shortened {} stacks and left out {}; record with a lower -F",
        shortened, dropped));
  }
}

void date_waits_by_start(const notes::Notes& notes, Samples& samples) {
  if (std::ranges::count(notes.roles, notes::EventRole::Waiting) == 0) return;
  for (size_t row = 0; row < samples.size(); ++row) {
    if (notes.role_of(samples.event[row].value) != notes::EventRole::Waiting) continue;
    samples.time[row] -= std::min(samples.time[row], samples.period[row]);
  }
}

}  // namespace hotline::ingest
