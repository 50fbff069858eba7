#include "unwind/cursor.h"

namespace hotline::unwind {
namespace {

using Where = binary::RegisterRule::Kind;

constexpr uint64_t kWord = sizeof(uint64_t);
// Farther than this above sp, a value is no frame pointer: it is the default size of a stack.
constexpr uint64_t kLargestFrame = uint64_t{8} << 20;

}  // namespace

Value Cursor::value_of(uint64_t number) const {
  const std::optional<uint64_t> value = registers_.get(number);
  return value ? Value{*value} : Value{.lack = Lack::Register};
}

Value Cursor::saved_at(uint64_t address, uint8_t number) const {
  if (stack_.holds(address)) return {stack_.word(address)};
  const bool is_restored = address < stack_.start && return_slot_ == 0;
  return is_restored ? value_of(number) : Value{.lack = Lack::Memory};
}

Value Cursor::recover(const binary::RegisterRule& rule, uint8_t number, uint64_t cfa) const {
  switch (rule.kind) {
    case Where::Unchanged:
      return number == machine_.stack_pointer ? Value{cfa} : value_of(number);
    case Where::AtOffset:
      return saved_at(cfa + rule.operand, number);
    case Where::IsOffset:
      return {cfa + rule.operand};
    case Where::InRegister:
      return value_of(rule.operand);
    case Where::AtExpression: {
      const Value address = evaluate(rule.expression, cfa, machine_, registers_, stack_);
      return address.lack == Lack::None ? saved_at(address.number, number) : address;
    }
    case Where::IsExpression:
      return evaluate(rule.expression, cfa, machine_, registers_, stack_);
    case Where::Undefined:
      break;
  }
  return {.lack = Lack::Understanding};
}

Lack Cursor::step(const binary::FrameRow& row) {
  const bool is_computed = !row.cfa_expression.empty();
  const Value base = is_computed
                         ? evaluate(row.cfa_expression, std::nullopt, machine_, registers_, stack_)
                         : value_of(row.cfa_register);
  if (base.lack != Lack::None) return base.lack;
  const uint64_t cfa = base.number + (is_computed ? 0 : row.cfa_offset);

  Registers caller;
  for (uint8_t number = 0; number < binary::kFrameRegisters; ++number) {
    const Value value = recover(row.registers[number], number, cfa);
    if (value.lack == Lack::None) {
      caller.set(number, value.number);
    } else if (number == row.return_register || number == machine_.stack_pointer) {
      return value.lack;
    }
  }
  const binary::RegisterRule& return_rule = row.registers[row.return_register];
  registers_ = caller;
  registers_.forget(row.return_register);
  arrive(caller[row.return_register], caller[machine_.stack_pointer],
         return_rule.kind == Where::AtOffset ? cfa + return_rule.operand : 0);
  is_return_address_ = !row.is_signal_frame;
  return Lack::None;
}

Lack Cursor::step_over_signal() {
  if (!registers_.has(machine_.stack_pointer)) return Lack::Register;
  uint64_t address = stack_pointer() + machine_.signal_registers_offset;
  for (const uint8_t number : machine_.signal_registers) {
    if (!stack_.holds(address)) return Lack::Memory;
    registers_.set(number, stack_.word(address));
    if (number == kProgramCounter) return_slot_ = address;
    address += kWord;
  }
  is_return_address_ = false;
  return Lack::None;
}

// The frame pointer points at two words: the caller's frame pointer and the return address.
Lack Cursor::step_by_frame_pointer() {
  const std::optional<uint64_t> record = frame_pointer();
  if (!record || *record % kWord != 0 || *record - stack_pointer() > kLargestFrame) {
    return Lack::Understanding;
  }
  if (!stack_.holds(*record) || !stack_.holds(*record + kWord)) return Lack::Memory;
  step_to_slot(*record + kWord);
  registers_.set(machine_.frame_pointer, stack_.word(*record));
  // Where a call pushes nothing, the two words may lie anywhere in the frame.
  if (machine_.link_register) registers_.forget(machine_.stack_pointer);
  return Lack::None;
}

std::optional<uint64_t> Cursor::unsaved_link() const {
  const std::optional<uint64_t> link =
      registers_.get(machine_.link_register.value_or(kOtherRegister));
  const uint64_t slot = frame_pointer().value_or(0) + kWord;
  return stack_.holds(slot) && stack_.word(slot) == link ? std::nullopt : link;
}

void Cursor::step_to_link(uint64_t link) {
  arrive(link, stack_pointer(), 0);
  registers_.forget_all_but(machine_.frame_pointer);
}

void Cursor::step_to_slot(uint64_t slot) {
  registers_.forget_all_but(machine_.frame_pointer);
  arrive(stack_.word(slot), slot + kWord, slot);
}

}  // namespace hotline::unwind
