// The registers of one frame, and each way to turn them into those of its caller.
#pragma once

#include <cstdint>
#include <optional>

#include "binary/call_frames.h"
#include "unwind/expression.h"
#include "unwind/machine.h"
#include "unwind/rule.h"
#include "unwind/thread_state.h"

namespace hotline::unwind {

// What kept a step from being made; None if it was.
using Lack = Value::Lack;

class Cursor {
 public:
  Cursor(const Machine& machine, const Registers& registers, const StackCopy& stack)
      : machine_(machine), stack_(stack), registers_(registers) {}

  uint64_t program_counter() const { return registers_[kProgramCounter]; }
  // Only a lower bound after a step by frame pointer on a machine with a link register.
  uint64_t stack_pointer() const { return registers_[machine_.stack_pointer]; }
  std::optional<uint64_t> frame_pointer() const { return registers_.get(machine_.frame_pointer); }
  // False for the sampled frame, and for one that a signal interrupted.
  bool is_return_address() const { return is_return_address_; }
  // Where on the stack the program counter was found; 0 if it came from a register.
  uint64_t return_slot() const { return return_slot_; }

  void strip_signature(uint64_t address) { registers_.set(kProgramCounter, address); }

  // Keeps only the stack and frame pointers. The rule is of one of the two simple kinds.
  Lack step(const Rule& rule);
  Lack step(const binary::FrameRow& row);
  Lack step_over_signal();
  Lack step_by_frame_pointer();
  // The link register, if it is known and no frame record at the frame pointer holds it yet.
  std::optional<uint64_t> unsaved_link() const;
  void step_to_link(uint64_t link);
  // For a return address that lies at `slot`, with the caller's frame right above it.
  void step_to_slot(uint64_t slot);

 private:
  Value recover(const binary::RegisterRule& rule, uint8_t number, uint64_t cfa) const;
  Value saved_at(uint64_t address, uint8_t number) const;
  Value value_of(uint64_t number) const;
  void arrive(uint64_t program_counter, uint64_t stack_pointer, uint64_t slot) {
    registers_.set(kProgramCounter, program_counter);
    registers_.set(machine_.stack_pointer, stack_pointer);
    return_slot_ = slot;
    is_return_address_ = true;
  }

  const Machine& machine_;
  StackCopy stack_;
  Registers registers_;
  uint64_t return_slot_ = 0;
  bool is_return_address_ = false;
};

inline Lack Cursor::step(const Rule& rule) {
  const uint8_t fp = machine_.frame_pointer;
  const uint8_t base = rule.kind == Rule::Kind::FromStackPointer ? machine_.stack_pointer : fp;
  uint64_t cfa = registers_[base] + rule.frame_size;
  if (!registers_.has(base)) [[unlikely]] {
    // A frame pointer points at where it was saved, which places the frame as well as sp would.
    if (!registers_.has(fp) || rule.frame_pointer_offset == 0) return Lack::Register;
    cfa = registers_[fp] - rule.frame_pointer_offset;
  }

  const uint64_t slot = rule.return_offset == 0 ? 0 : cfa + rule.return_offset;
  const uint8_t link = machine_.link_register.value_or(kOtherRegister);
  if (slot == 0 && !registers_.has(link)) return Lack::Register;
  if (slot != 0 && !stack_.holds(slot)) return Lack::Memory;
  const uint64_t caller = slot == 0 ? registers_[link] : stack_.word(slot);

  // A place below the stack pointer is one that the epilogue has already restored from.
  const uint64_t saved = cfa + rule.frame_pointer_offset;
  if (rule.frame_pointer_offset != 0 && stack_.holds(saved)) registers_.set(fp, stack_.word(saved));
  registers_.forget_all_but(fp);
  arrive(caller, cfa, slot);
  return Lack::None;
}

}  // namespace hotline::unwind
