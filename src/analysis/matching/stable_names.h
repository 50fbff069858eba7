// Names that survive a rebuild. Function::name does not: it has parameters only where a recording
// sampled two overloads, and it keeps the suffixes that compilers give to the parts of a C
// function.
#pragma once

#include <string>

#include "profile/code.h"

namespace hotline::analysis {

// Without parameters, Rust's hashes, or suffixes such as .cold, .isra.0, .llvm.123 and @@V1.
std::string plain_name(const Function& function);

// The same, with a C++ function's parameters.
std::string signature(const Function& function);

// Module::name, but without the process id that JIT code has in it.
std::string_view stable_name(const Module& module);

inline bool is_unnamed(const Function& function) {
  return function.kind == FunctionKind::Stripped || function.kind == FunctionKind::Unknown;
}

}  // namespace hotline::analysis
