// Everything that unwinding needs to know about a processor family. x86_64.cpp and aarch64.cpp
// each describe one; the rest of this folder is neutral.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/architecture.h"
#include "base/bytes.h"
#include "unwind/rule.h"
#include "unwind/thread_state.h"

namespace hotline::unwind {

struct Machine {
  uint8_t stack_pointer;
  uint8_t frame_pointer;
  uint8_t program_counter;  // As expressions name it.
  // Where a call leaves the return address; empty if it pushes it.
  std::optional<uint8_t> link_register;

  // The DWARF number for each bit of perf's register mask.
  std::span<const uint8_t> sampled_registers;
  // The registers that the kernel saves for a signal handler, and how far above sp they start.
  std::span<const uint8_t> signal_registers;
  uint32_t signal_registers_offset;
  // The instructions that a signal handler returns to.
  Bytes signal_return_code;
  // Whether a handler returns into the vdso, and nothing else outside the vdso does.
  bool signal_return_is_in_vdso;

  // The widths that an address may have, widest first. Bits above them may hold a signature.
  std::span<const uint8_t> address_widths;

  // The rule in a PLT section without call frame information, given the code from there on.
  Rule (*rule_in_stub)(Bytes code, uint64_t offset_in_section);
  // Whether these bytes end with a call. Null if return addresses are not found on the stack.
  bool (*ends_with_call)(Bytes code);
  // From the end of these bytes to the target of the direct call that they end with, if they do.
  std::optional<int64_t> (*call_distance)(Bytes code);
  // From the start of these bytes to the target of the direct jump that they start with.
  std::optional<int64_t> (*jump_distance)(Bytes code);
  uint8_t instruction_alignment;

  // The sample_regs_user to record with.
  uint64_t register_mask() const;
  // `values` holds a word for each bit of `mask`, as a sample does.
  Registers registers_of_sample(uint64_t mask, Bytes values) const;
};

const Machine& x86_64_machine();
const Machine& aarch64_machine();
// Null for an architecture that cannot be unwound.
const Machine* machine_for(Architecture architecture);

}  // namespace hotline::unwind
