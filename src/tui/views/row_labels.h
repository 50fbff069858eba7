// What the lines of an Outline are called, unfolded and unpadded.
#pragma once

#include <string>
#include <vector>

#include "tui/views/outline.h"

namespace hotline::tui {

// A function, and the profile that it belongs to.
struct NamedFunction {
  const Profile* profile = nullptr;
  FunctionId id = FunctionId::none();
};

bool names_function(analysis::Key key);
// The one that a line names; for a branch, its source.
NamedFunction function_of(const RankedRows& ranking, const Line& line);
// The one that a row has for such a key.
NamedFunction function_of(const RankedRows& ranking, analysis::Key key, uint32_t row);

std::string short_name(const Module& module);
// Its whole name, and its module's path.
std::vector<std::string> full_names(const Wording& wording, const Profile& profile, FunctionId id);

std::string label_of(const RankedRows& ranking, analysis::Key key, uint32_t row);
// For each of the row's keys.
std::vector<std::string> labels_of(const RankedRows& ranking, uint32_t row);

}  // namespace hotline::tui
