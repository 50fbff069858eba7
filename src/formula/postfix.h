// Intel's equations for GPU counters, such as "A 7 READ $EuCoresTotalCount UDIV". Integers are
// signed and never wrap, and a division by zero gives zero.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/function_ref.h"
#include "formula/program.h"

namespace hotline::formula {

struct PostfixNames {
  FunctionRef<StepId(std::string_view bank, uint32_t index)> counter;  // "BANK INDEX READ"
  FunctionRef<StepId(std::string_view name)> variable;                 // "$NAME"
};

// Adds the equation to `program`. Throws an Error if it is malformed.
StepId compile_postfix(Program& program, std::string_view equation, const PostfixNames& names);

}  // namespace hotline::formula
