#include <array>
#include <numeric>

#include "unwind/machine.h"

namespace hotline::unwind {
namespace {

// DWARF, perf and struct sigcontext all count x0 to x30, sp, and then pc.
constexpr auto kInOrder = [] {
  std::array<uint8_t, kProgramCounter + 1> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

// struct rt_sigframe: a siginfo, the head of a ucontext, and the fault address.
constexpr uint32_t kSignalRegistersOffset = 128 + 176 + 8;
// mov x8, #139; svc #0
constexpr std::array<uint32_t, 2> kSignalReturn = {0xd2801168, 0xd4000001};
// Pointer authentication signs a return address in the bits that the kernel's address space leaves
// free. A recording does not say how large that is, so each of Linux's sizes is tried in turn.
constexpr std::array<uint8_t, 6> kAddressWidths = {52, 48, 47, 42, 39, 36};

// Stubs leave the link register alone, and only the section's head touches the stack.
Rule rule_in_stub(Bytes /*code*/, uint64_t offset_in_section) {
  constexpr uint64_t kHeadSize = 32;
  const bool has_pushed = offset_in_section > 0 && offset_in_section < kHeadSize;
  return {.kind = Rule::Kind::FromStackPointer, .frame_size = has_pushed ? 16 : 0};
}

// b and bl have a six-bit opcode, and then a distance in instructions.
std::optional<int64_t> branch_distance(Bytes code, uint32_t opcode) {
  if (code.size() < 4 || load<uint32_t>(code.data()) >> 26 != opcode) return std::nullopt;
  return int64_t{load<int32_t>(code.data()) << 6 >> 6} * 4;
}

std::optional<int64_t> call_distance(Bytes code) {
  const auto distance = code.size() < 4 ? std::nullopt : branch_distance(code.last(4), 0b100101);
  return distance ? std::optional(*distance - 4) : std::nullopt;
}

std::optional<int64_t> jump_distance(Bytes code) { return branch_distance(code, 0b000101); }

}  // namespace

const Machine& aarch64_machine() {
  static const Machine machine{
      .stack_pointer = 31,
      .frame_pointer = 29,
      .program_counter = kProgramCounter,
      .link_register = 30,
      .sampled_registers = kInOrder,
      .signal_registers = kInOrder,
      .signal_registers_offset = kSignalRegistersOffset,
      .signal_return_code = std::as_bytes(std::span(kSignalReturn)),
      .signal_return_is_in_vdso = true,
      .address_widths = kAddressWidths,
      .rule_in_stub = rule_in_stub,
      .ends_with_call = nullptr,
      .call_distance = call_distance,
      .jump_distance = jump_distance,
      .instruction_alignment = 4,
  };
  return machine;
}

}  // namespace hotline::unwind
