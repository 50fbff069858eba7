// Where an instruction came from.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "binary/checksums.h"

namespace hotline::binary {

// The text belongs to whatever answered the query.
struct SourceLine {
  std::string_view inlined_symbol;           // Mangled. Empty on the last level, the real function.
  std::string_view file;                     // With its folder; empty if unknown.
  uint32_t line = 0;                         // 0 if unknown.
  const SourceChecksum* checksum = nullptr;  // Of the file, if the compiler gave one.
};

// From the innermost inlined function to the real one; each outer level has the line of the call.
// Empty if nothing is known.
using InlineChain = std::vector<SourceLine>;

}  // namespace hotline::binary
