// Names the locations of one module, apart from all others, so that modules can run in parallel.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "profile/code.h"
#include "symbols/module_code.h"
#include "symbols/naming.h"

namespace hotline::symbols {

// Ids and frame numbers, also those left in the locations, count from the module's first.
struct ModuleNames {
  std::vector<Function> functions;
  std::vector<SourceFrame> source_frames;
  std::vector<std::string_view> source_files;
  std::string problem;
};

// `locations` is not empty, and in order of offset.
ModuleNames name_module(const Module& module, const ModuleCode& code, std::span<Location> locations,
                        NamingOptions options);

// Demangles functions of one module that are named by their symbols, and tells overloads apart.
void spell_names(std::span<Function> functions);

}  // namespace hotline::symbols
