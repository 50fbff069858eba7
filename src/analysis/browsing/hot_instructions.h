// The ways through an annotation: from hot to less hot, and along a call or a jump.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/annotation/annotation.h"
#include "profile/profile.h"

namespace hotline::analysis {

// The sampled instructions, the hottest first: by the named event, then by the others. Given an
// inlined function, its own come before all else, and at least one of them is listed.
std::vector<uint32_t> hot_instructions(const Annotation& annotation, std::string_view event,
                                       std::string_view inlined);

// One of the two, or neither if it is not known.
struct Destination {
  std::optional<uint32_t> instruction;
  FunctionId function = FunctionId::none();
};

// For an indirect branch, where branch records saw it go most often.
Destination destination_of(const Profile& profile, const Annotation& annotation, uint32_t index);

}  // namespace hotline::analysis
