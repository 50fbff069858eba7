#include "unwind/expression.h"

#include <dwarf.h>

#include <array>
#include <utility>

#include "base/error.h"
#include "binary/leb128.h"

namespace hotline::unwind {
namespace {

using binary::read_sleb128;
using binary::read_uleb128;
using Lack = Value::Lack;

// An expression can branch backwards, and so loop.
constexpr int kMaxOperations = 256;

std::optional<uint64_t> read_constant(uint8_t opcode, ByteReader& code) {
  if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) return opcode - DW_OP_lit0;
  switch (opcode) {
    case DW_OP_const1u:
      return code.u8();
    case DW_OP_const1s:
      return code.read<int8_t>();
    case DW_OP_const2u:
      return code.u16();
    case DW_OP_const2s:
      return code.read<int16_t>();
    case DW_OP_const4u:
      return code.u32();
    case DW_OP_const4s:
      return code.read<int32_t>();
    case DW_OP_const8u:
    case DW_OP_const8s:
      return code.u64();
    case DW_OP_constu:
      return read_uleb128(code);
    case DW_OP_consts:
      return read_sleb128(code);
    default:
      return std::nullopt;
  }
}

uint64_t combine(uint8_t opcode, uint64_t left, uint64_t right) {
  const auto order = static_cast<int64_t>(left) <=> static_cast<int64_t>(right);
  switch (opcode) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_xor:
      return left ^ right;
    case DW_OP_shl:
      return left << (right & 63);
    case DW_OP_shr:
      return left >> (right & 63);
    case DW_OP_shra:
      return static_cast<int64_t>(left) >> (right & 63);
    case DW_OP_eq:
      return std::is_eq(order);
    case DW_OP_ne:
      return std::is_neq(order);
    case DW_OP_lt:
      return std::is_lt(order);
    case DW_OP_le:
      return std::is_lteq(order);
    case DW_OP_gt:
      return std::is_gt(order);
    case DW_OP_ge:
      return std::is_gteq(order);
    default:
      fail("operation {:#x} is unknown", opcode);
  }
}

class Evaluator {
 public:
  Evaluator(Bytes expression, const Machine& machine, const Registers& registers,
            const StackCopy& memory)
      : expression_(expression), machine_(machine), registers_(registers), memory_(memory) {}

  Value run(std::optional<uint64_t> first) {
    if (first) push(*first);
    for (int done = 0; !code_.empty() && lack_ == Lack::None; ++done) {
      if (done == kMaxOperations) return {.lack = Lack::Understanding};
      execute(code_.u8());
    }
    return {pop(), lack_};
  }

 private:
  void execute(uint8_t opcode) {
    if (const auto constant = read_constant(opcode, code_)) return push(*constant);
    if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) return push_register(opcode - DW_OP_breg0);
    switch (opcode) {
      case DW_OP_bregx:
        return push_register(read_uleb128(code_));
      case DW_OP_deref:
        return push_memory(pop());
      case DW_OP_plus_uconst:
        return push(pop() + read_uleb128(code_));
      case DW_OP_neg:
        return push(-pop());
      case DW_OP_not:
        return push(~pop());
      case DW_OP_dup:
        return push(below(0));
      case DW_OP_over:
        return push(below(1));
      case DW_OP_pick:
        return push(below(code_.u8()));
      case DW_OP_swap:
        return std::swap(below(0), below(1));
      case DW_OP_skip:
        return jump(true);
      case DW_OP_bra:
        return jump(pop() != 0);
      case DW_OP_drop:
        pop();
        return;
      case DW_OP_nop:
        return;
      default:
        const uint64_t right = pop();
        return push(combine(opcode, pop(), right));
    }
  }

  void push_register(uint64_t number) {
    if (number == machine_.program_counter) number = kProgramCounter;
    const std::optional<uint64_t> value = registers_.get(number);
    if (!value) lack_ = Lack::Register;
    push(value.value_or(0) + read_sleb128(code_));
  }

  void push_memory(uint64_t address) {
    if (!memory_.holds(address)) lack_ = Lack::Memory;
    push(lack_ == Lack::None ? memory_.word(address) : 0);
  }

  void jump(bool is_taken) {
    const auto distance = code_.read<int16_t>();
    if (!is_taken) return;
    const size_t target = expression_.size() - code_.remaining() + distance;
    code_ = ByteReader(expression_, kWhat);
    code_.skip(target);
  }

  void push(uint64_t value) {
    if (depth_ == stack_.size()) fail("{} is too deep", kWhat);
    stack_[depth_++] = value;
  }
  uint64_t& below(size_t count) {
    if (count >= depth_) fail("{} lacks an operand", kWhat);
    return stack_[depth_ - 1 - count];
  }
  uint64_t pop() {
    const uint64_t top = below(0);
    --depth_;
    return top;
  }

  static constexpr const char* kWhat = "an expression";

  Bytes expression_;
  const Machine& machine_;
  const Registers& registers_;
  const StackCopy& memory_;
  ByteReader code_{expression_, kWhat};
  std::array<uint64_t, 16> stack_{};
  size_t depth_ = 0;
  Lack lack_ = Lack::None;
};

}  // namespace

Value evaluate(Bytes expression, std::optional<uint64_t> first, const Machine& machine,
               const Registers& registers, const StackCopy& stack) try {
  return Evaluator(expression, machine, registers, stack).run(first);
} catch (const Error&) {
  return {.lack = Lack::Understanding};
}

}  // namespace hotline::unwind
