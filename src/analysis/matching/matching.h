// Decides which modules and functions of several recordings are the same. Modules go by build id,
// then by name; functions go by name within their module, and by parameters too if some recording
// sampled two overloads. The parts and clones of a function, and its namesakes, become one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace hotline::analysis {

struct MatchingRules {
  // The recordings are of one program, rebuilt. A module that only some have is then looked for
  // under other names, and a module's unnamed code is one function unless its addresses are stable.
  bool across_rebuilds = false;
  bool keeps_modules_apart = true;
};

struct MatchedModule {
  std::string name;  // In the first recording that has it.
  std::vector<std::string> other_names;
  // Some recording has no names for it while another has, so all its code is one function.
  bool is_one_function = false;
};

struct MatchedFunction {
  std::string name;
  uint32_t module = 0;  // The first that has it.
};

struct Matching {
  // For one recording: places in the lists below, which are in order of first appearance.
  struct Places {
    Table<ModuleId, uint32_t> modules;
    Table<FunctionId, uint32_t> functions;
  };

  std::vector<MatchedModule> modules;
  std::vector<MatchedFunction> functions;
  std::vector<Places> places;
};

Matching match_code(std::span<const Profile> profiles, MatchingRules rules);

}  // namespace hotline::analysis
