// The DWARF expressions that call frame information may hold: a stack machine over registers and
// stack memory. PLT stubs, realigned stacks and hand-written assembly use them.
#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.h"
#include "unwind/machine.h"
#include "unwind/thread_state.h"

namespace hotline::unwind {

struct Value {
  enum class Lack : uint8_t { None, Register, Memory, Understanding };

  uint64_t number = 0;
  Lack lack = Lack::None;  // Why there is no number.
};

// `first` is on the stack when the expression starts.
Value evaluate(Bytes expression, std::optional<uint64_t> first, const Machine& machine,
               const Registers& registers, const StackCopy& stack);

}  // namespace hotline::unwind
