// Turns bytes into instructions, in this process. Every byte ends up in exactly one instruction,
// and a prefix belongs to the instruction that it changes. One object serves one thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/architecture.h"
#include "base/bytes.h"
#include "base/text_buffer.h"
#include "disasm/instruction.h"

namespace hotline::disasm {

// For x86. AArch64 has one syntax.
enum class Syntax : uint8_t { Att, Intel };

constexpr bool can_decode(Architecture architecture) {
  return architecture == Architecture::Amd64 || architecture == Architecture::X86 ||
         architecture == Architecture::Aarch64;
}

struct Described {
  Instruction instruction;
  // The memory that an operand names relative to the instruction's own address.
  std::optional<ElfAddress> data;
};

class Disassembler {
 public:
  // The architecture is one that can_decode().
  explicit Disassembler(Architecture architecture, Syntax syntax = Syntax::Att);
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler();

  // The first instruction of `bytes`, which are not empty. Appends its text in objdump's style:
  // "add    $0x1,%eax", "jge    18f9".
  Described describe_one(Bytes bytes, ElfAddress address, TextBuffer& text);

  std::vector<Instruction> decode(Bytes bytes, ElfAddress address);

 private:
  class Llvm;
  std::unique_ptr<Llvm> llvm_;
};

}  // namespace hotline::disasm
