#include "analysis/matching/matching.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/matching/stable_names.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

using Names = Table<FunctionId, std::string>;

constexpr uint32_t kUnmatched = UINT32_MAX;

class Matcher {
 public:
  Matcher(std::span<const Profile> profiles, MatchingRules rules)
      : profiles_(profiles), rules_(rules), names_(profiles.size()) {
    result_.places.resize(profiles.size());
    parallel_for(profiles.size(), [&](size_t run) {
      names_[run].reserve(profiles[run].functions.size());
      for (const Function& function : profiles[run].functions)
        names_[run].add(plain_name(function));
    });
  }

  Matching match() {
    for (size_t run = 0; run < profiles_.size(); ++run) match_modules(run);
    builds_.resize(result_.modules.size());
    for (size_t run = 0; run < profiles_.size(); ++run) survey(run);
    for (size_t module = 0; module < builds_.size(); ++module) {
      const Builds& builds = builds_[module];
      result_.modules[module].is_one_function =
          rules_.across_rebuilds && builds.has_names &&
          (builds.was_missing || (builds.was_nameless && !builds.is_single()));
    }
    for (size_t run = 0; run < profiles_.size(); ++run) match_functions(run);
    return std::move(result_);
  }

 private:
  // What the recordings together know of a module.
  struct Builds {
    std::set<BuildId> ids;
    bool has_names = false;
    bool was_nameless = false;  // In some recording,
    bool was_missing = false;   // and even the bounds of its functions were unknown.

    bool is_single() const { return ids.size() == 1 && !ids.begin()->empty(); }
  };

  uint32_t known_module(const Module& module) const {
    if (const auto same = by_build_.find(module.build_id); same != by_build_.end())
      return same->second;
    const auto namesake = by_name_.find(std::string(stable_name(module)));
    return namesake == by_name_.end() ? kUnmatched : namesake->second;
  }

  void match_modules(size_t run) {
    const Profile& profile = profiles_[run];
    Table<ModuleId, uint32_t>& places = result_.places[run].modules;
    for (const Module& module : profile.modules) places.add(known_module(module));
    if (rules_.across_rebuilds) find_renamed_modules(run);
    for (const ModuleId id : profile.modules.ids()) {
      const Module& module = profile.modules[id];
      const std::string name(stable_name(module));
      if (places[id] == kUnmatched) places[id] = known_module(module);
      if (places[id] == kUnmatched) {
        places[id] = result_.modules.size();
        result_.modules.push_back({name});
      }
      MatchedModule& matched = result_.modules[places[id]];
      if (by_name_.try_emplace(name, places[id]).second && name != matched.name) {
        matched.other_names.push_back(name);
      }
      if (!module.build_id.empty()) by_build_.try_emplace(module.build_id, places[id]);
    }
  }

  // A new module is one that this recording lacks if half the functions of either are in the other.
  void find_renamed_modules(size_t run) {
    Table<ModuleId, uint32_t>& places = result_.places[run].modules;
    absl::flat_hash_set<uint32_t> present(places.begin(), places.end());
    if (!present.contains(kUnmatched)) return;
    absl::flat_hash_map<std::string_view, std::set<uint32_t>> homes;
    std::vector<size_t> sizes(result_.modules.size());
    for (size_t earlier = 0; earlier < run; ++earlier) {
      for_each_symbol(earlier, [&](ModuleId module, std::string_view name) {
        const uint32_t place = result_.places[earlier].modules[module];
        if (!present.contains(place) && homes[name].insert(place).second) ++sizes[place];
      });
    }
    std::map<std::pair<ModuleId, uint32_t>, size_t> shared;
    Table<ModuleId, size_t> own_sizes(places.size());
    for_each_symbol(run, [&](ModuleId module, std::string_view name) {
      ++own_sizes[module];
      if (places[module] != kUnmatched || !homes.contains(name)) return;
      for (const uint32_t place : homes[name]) ++shared[{module, place}];
    });
    std::vector<std::pair<std::pair<ModuleId, uint32_t>, size_t>> pairs(shared.begin(),
                                                                        shared.end());
    std::ranges::stable_sort(pairs, std::greater(), [](const auto& pair) { return pair.second; });
    for (const auto& [pair, count] : pairs) {
      const auto [module, place] = pair;
      const bool is_alike = count * 2 >= std::min(own_sizes[module], sizes[place]);
      if (is_alike && places[module] == kUnmatched && present.insert(place).second) {
        places[module] = place;
      }
    }
  }

  template <typename Visit>
  void for_each_symbol(size_t run, Visit visit) const {
    const auto& functions = profiles_[run].functions;
    for (const FunctionId id : functions.ids()) {
      if (functions[id].kind == FunctionKind::Symbol) visit(functions[id].module, names_[run][id]);
    }
  }

  uint32_t scope_of(uint32_t module) const { return rules_.keeps_modules_apart ? module : 0; }

  void survey(size_t run) {
    const Profile& profile = profiles_[run];
    const Table<ModuleId, uint32_t>& places = result_.places[run].modules;
    std::map<uint32_t, Builds> seen;
    for (const FunctionId id : profile.functions.ids()) {
      const Function& function = profile.functions[id];
      const Module& module = profile.modules[function.module];
      const uint32_t place = places[function.module];
      builds_[place].ids.insert(module.build_id);
      Builds& own = seen[place];
      own.has_names |= function.kind == FunctionKind::Symbol && !function.name.ends_with("@plt");
      own.was_nameless |= is_unnamed(function) && !module.problem.empty();
      own.was_missing |= function.kind == FunctionKind::Unknown && !module.problem.empty();
      const std::string& name = names_[run][id];
      if (!function.symbol.empty() && function.name.find('(', name.size()) != std::string::npos) {
        overloaded_.emplace(scope_of(place), name);
      }
    }
    for (const auto& [place, own] : seen) {
      builds_[place].has_names |= own.has_names;
      builds_[place].was_nameless |= own.was_nameless && !own.has_names;
      builds_[place].was_missing |= own.was_missing && !own.has_names;
    }
  }

  void match_functions(size_t run) {
    const Profile& profile = profiles_[run];
    Matching::Places& places = result_.places[run];
    functions_.reserve(profile.functions.size());
    for (const FunctionId id : profile.functions.ids()) {
      const Function& function = profile.functions[id];
      const uint32_t module = places.modules[function.module];
      const MatchedModule& matched = result_.modules[module];
      std::string& name = names_[run][id];
      uint32_t scope = scope_of(module);
      std::string_view build;
      const bool is_stable = function.kind == FunctionKind::Stripped && builds_[module].is_single();
      if (matched.is_one_function) {
        name = "[all of " + matched.name + "]";
      } else if (is_unnamed(function) && rules_.across_rebuilds && !is_stable) {
        name = matched.name == "[unknown]" ? matched.name : "[unnamed in " + matched.name + "]";
      } else if (is_unnamed(function)) {
        scope = module;
        build = as_text(profile.modules[function.module].build_id.bytes());
        // The name holds the module's, which may have changed.
        if (const size_t plus = name.rfind('+'); plus != std::string::npos)
          name.replace(0, plus, matched.name);
      } else if (!function.symbol.empty() && overloaded_.contains(std::pair(scope, name))) {
        name = signature(function);
      }
      const bool is_inlined = function.kind == FunctionKind::Inlined && !rules_.across_rebuilds;
      const auto [known, is_new] =
          functions_.try_emplace({scope, name, build, is_inlined}, result_.functions.size());
      if (is_new) result_.functions.push_back({name, module});
      places.functions.add(known->second);
    }
  }

  std::span<const Profile> profiles_;
  MatchingRules rules_;
  std::vector<Names> names_;
  Matching result_;
  std::map<BuildId, uint32_t> by_build_;
  absl::flat_hash_map<std::string, uint32_t> by_name_;
  std::vector<Builds> builds_;
  absl::flat_hash_set<std::pair<uint32_t, std::string>> overloaded_;
  absl::flat_hash_map<std::tuple<uint32_t, std::string_view, std::string_view, bool>, uint32_t>
      functions_;
};

}  // namespace

Matching match_code(std::span<const Profile> profiles, MatchingRules rules) {
  return Matcher(profiles, rules).match();
}

}  // namespace hotline::analysis
