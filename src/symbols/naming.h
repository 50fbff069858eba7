// The last pass of loading a profile: from places in modules to functions and source lines.
#pragma once

#include <string_view>

#include "base/function_ref.h"
#include "base/progress.h"
#include "profile/profile.h"
#include "symbols/binaries.h"

namespace hotline::symbols {

struct NamingOptions {
  bool inlines = false;       // Source frames for the locations that lie in inlined code.
  bool source_lines = false;  // Source frames for all locations that have a line.
  // If a function outside the kernel has this name, kernel code that cannot be read gets no names.
  std::string_view sought_code;
  bool spells_names =
      true;  // If not, real functions are named by their symbols: see spell_names().
};

// Needs profile.locations sorted by module and offset. Gives every location its function, and fills
// the functions, source frames, source files and each Module::problem. A location that has source
// frames has its whole inline chain, with files and lines.
void name_locations(Profile& profile, Binaries& binaries, NamingOptions options,
                    Progress& progress);

// The same, for a recorder that has the code at hand. It is asked in the order of the modules.
void name_locations(Profile& profile, FunctionRef<const ModuleCode&(ModuleId)> code_of,
                    NamingOptions options, Progress& progress);

}  // namespace hotline::symbols
