#include "analysis/annotation/lookup.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/short_names.h"
#include "base/error.h"
#include "base/words.h"
#include "binary/demangle.h"

namespace hotline::analysis {
namespace {

class Lookup {
 public:
  Lookup(const Profile& profile, std::span<const std::string> modules) : profile_(profile) {
    for (const Module& module : profile.modules) {
      const auto names_it = [&](const auto& it) { return it == module.name || it == module.path; };
      searches_.add(modules.empty() || std::ranges::any_of(modules, names_it));
    }
  }

  template <typename Matches>
  std::vector<FunctionId> real_functions(Matches matches) const {
    std::vector<FunctionId> found;
    for (const FunctionId id : profile_.functions.ids()) {
      const Function& function = profile_.functions[id];
      if (function.kind == FunctionKind::Inlined || function.kind == FunctionKind::Marker) continue;
      if (searches_[function.module] && matches(function)) found.push_back(id);
    }
    return found;
  }

  // For each name of inlined code that the recording points into, the functions that hold it.
  std::map<std::string, std::set<FunctionId>> inlined_functions(symbols::Binaries& binaries) const {
    std::map<ModuleId, std::vector<const Location*>> by_module;
    for (const Location& location : profile_.locations) {
      if (searches_[location.module]) by_module[location.module].push_back(&location);
    }
    std::map<std::string_view, std::set<FunctionId>> by_symbol;
    for (const auto& [module, locations] : by_module) {
      std::vector<FileOffset> offsets;
      offsets.reserve(locations.size());
      for (const Location* location : locations) offsets.push_back(location->offset);
      const auto chains =
          binaries.of(profile_.modules[module], profile_.origin).source_at(offsets, 0);
      for (size_t i = 0; i < chains.size(); ++i) {
        for (const binary::SourceLine& level : chains[i]) {
          if (level.inlined_symbol.empty()) continue;
          by_symbol[level.inlined_symbol].insert(locations[i]->function);
        }
      }
    }
    std::map<std::string, std::set<FunctionId>> by_name;
    for (auto& [symbol, hosts] : by_symbol) by_name[binary::demangle(symbol)].merge(hosts);
    return by_name;
  }

  // A module whose binary is missing may well be where the function is.
  std::string hint_at_unnamed() const {
    for (const ModuleId id : profile_.modules.ids()) {
      const Module& module = profile_.modules[id];
      if (searches_[id] && module.kind == ModuleKind::File && !module.problem.empty()) {
        return ", unless it is among the code without names: " + module.problem;
      }
    }
    return "";
  }

 private:
  const Profile& profile_;
  Table<ModuleId, uint8_t> searches_;
};

}  // namespace

NamedFunctions find_functions(const Profile& profile, symbols::Binaries& binaries,
                              std::string_view name, std::span<const std::string> modules) {
  const Lookup lookup(profile, modules);
  auto found = lookup.real_functions([&](auto& it) { return function_is_called(it, name); });
  if (found.empty()) {
    found = lookup.real_functions([&](auto& it) { return is_short_for(name, it.name); });
  }
  if (!found.empty()) return {std::move(found)};

  const auto inlined = lookup.inlined_functions(binaries);
  std::set<FunctionId> hosts;
  std::vector<std::string_view> known;
  for (const auto& [inlined_name, holders] : inlined) {
    if (is_short_for(name, inlined_name)) hosts.insert(holders.begin(), holders.end());
    known.emplace_back(inlined_name);
  }
  if (!hosts.empty()) return {{hosts.begin(), hosts.end()}, std::string(name)};

  const auto is_named = [](const Function& it) { return it.kind != FunctionKind::Unknown; };
  for (const FunctionId id : lookup.real_functions(is_named)) {
    known.emplace_back(profile.functions[id].name);
  }
  const std::string nearest = suggest_nearest(name, known);
  fail("nothing was recorded in a function called '{}'{}{}{}", name, modules.empty() ? "" : " in ",
       fmt::join(modules, " or "), nearest.empty() ? lookup.hint_at_unnamed() : nearest);
}

}  // namespace hotline::analysis
