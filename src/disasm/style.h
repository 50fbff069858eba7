// Respells LLVM's text the way objdump, and so perf, prints it.
#pragma once

#include <string_view>

#include "base/architecture.h"
#include "base/text_buffer.h"
#include "disasm/instruction.h"

namespace hotline::disasm {

// Views into LLVM's "\tPREFIX\tMNEMONIC\tOPERANDS".
struct Words {
  std::string_view prefixes;
  std::string_view mnemonic;
  std::string_view operands;

  explicit Words(std::string_view printed);
};

// For an AT&T mnemonic that ends in a size letter: whether the size is plain without it.
bool size_is_implied(const Words& words);

// The target of a direct branch comes last, as bare hex digits.
void put_words(TextBuffer& out, const Words& words, const Instruction& instruction,
               Architecture architecture);

}  // namespace hotline::disasm
