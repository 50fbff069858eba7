// A binary's call frame information: for each instruction, where the caller's registers are.
// Look-ups keep no state, so any number of threads may make them at once. A damaged entry reads
// as a missing one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/address.h"
#include "base/bytes.h"

namespace hotline::binary {

class ElfFile;
class FrameSection;

// DWARF numbers below this cover the integer registers of x86-64 and AArch64. Others are dropped.
constexpr size_t kFrameRegisters = 32;

// The CFA, or canonical frame address, is the stack pointer as it was before the call.
struct RegisterRule {
  enum class Kind : uint8_t {
    Unchanged,
    Undefined,
    AtOffset,      // *(CFA + operand)
    IsOffset,      // CFA + operand
    InRegister,    // registers[operand]
    AtExpression,  // *expression(CFA)
    IsExpression,  // expression(CFA)
  };

  Kind kind = Kind::Unchanged;
  int32_t operand = 0;
  Bytes expression;
};

struct FrameRow {
  // CFA = registers[cfa_register] + cfa_offset, unless there is an expression.
  uint64_t cfa_register = 0;
  int64_t cfa_offset = 0;
  Bytes cfa_expression;
  std::array<RegisterRule, kFrameRegisters> registers;
  uint8_t return_register = 0;   // Its rule gives the return address.
  bool is_signal_frame = false;  // The "caller" was interrupted, and made no call.
};

struct CodeBounds {
  ElfAddress start{};
  uint64_t size = 0;
};

class CallFrames {
 public:
  // Reads .eh_frame and .debug_frame. The file must outlive this object.
  explicit CallFrames(const ElfFile& file);
  CallFrames(const CallFrames&) = delete;
  CallFrames& operator=(const CallFrames&) = delete;
  ~CallFrames();

  std::optional<FrameRow> row_at(ElfAddress address) const;
  // The code that one entry describes: a function, or a cold part of one.
  std::optional<CodeBounds> function_at(ElfAddress address) const;

 private:
  std::array<std::unique_ptr<FrameSection>, 2> sections_;
};

}  // namespace hotline::binary
