#include <array>

#include "unwind/machine.h"

namespace hotline::unwind {
namespace {

// The DWARF numbers of the System V ABI.
enum : uint8_t { Rax, Rdx, Rcx, Rbx, Rsi, Rdi, Rbp, Rsp, R8, R9, R10, R11, R12, R13, R14, R15 };
constexpr uint8_t kRip = kProgramCounter;
constexpr uint8_t kNo = kOtherRegister;

// enum perf_event_x86_regs: the flags and six segment registers follow rip.
constexpr std::array<uint8_t, 24> kSampled = {Rax,  Rbx, Rcx, Rdx, Rsi, Rdi, Rbp, Rsp,
                                              kRip, kNo, kNo, kNo, kNo, kNo, kNo, kNo,
                                              R8,   R9,  R10, R11, R12, R13, R14, R15};
// struct sigcontext, which starts 40 bytes into struct ucontext.
constexpr std::array<uint8_t, 17> kSaved = {R8,  R9,  R10, R11, R12, R13, R14, R15, Rdi,
                                            Rsi, Rbp, Rbx, Rdx, Rax, Rcx, Rsp, kRip};
// mov $15, %rax; syscall
constexpr std::array<uint8_t, 9> kSignalReturn = {0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05};
constexpr std::array<uint8_t, 1> kAddressWidths = {64};

// A lazy stub pushes its number and jumps to the section's head, which pushes once more.
Rule rule_in_stub(Bytes code, uint64_t offset_in_section) {
  const std::string_view text = as_text(code);
  int32_t pushed = 0;
  if (text.starts_with("\xe9") || text.starts_with("\xff\x35")) pushed = 1;  // jmp head; push
  if (offset_in_section == 6 && text.starts_with("\xff\x25")) pushed = 2;    // The head's jump.
  return {.kind = Rule::Kind::FromStackPointer, .frame_size = 8 + 8 * pushed, .return_offset = -8};
}

// The length of an indirect call, 0xff /2, from its ModRM byte; 0 for any other instruction.
size_t indirect_call_length(uint8_t modrm) {
  if ((modrm >> 3 & 7) != 2) return 0;
  const size_t index_byte = (modrm & 7) == 4 ? 1 : 0;
  switch (modrm >> 6) {
    case 0:
      return (modrm & 7) == 5 ? 6 : 2 + index_byte;
    case 1:
      return 3 + index_byte;
    case 2:
      return 6 + index_byte;
    default:
      return 2;
  }
}

std::optional<int64_t> call_distance(Bytes code) {
  if (code.size() < 5 || code[code.size() - 5] != std::byte{0xe8}) return std::nullopt;
  return load<int32_t>(code.last(4).data());
}

// jmp and the conditional jumps, each with a distance of one byte or four.
std::optional<int64_t> jump_distance(Bytes code) {
  if (code.size() < 2) return std::nullopt;
  const auto [first, second] = load<std::array<uint8_t, 2>>(code.data());
  if (first == 0xeb || first >> 4 == 7) return 2 + static_cast<int8_t>(second);
  const size_t length = first == 0xe9 ? 5 : (first == 0x0f && second >> 4 == 8 ? 6 : 0);
  if (length == 0 || code.size() < length) return std::nullopt;
  return static_cast<int64_t>(length) + load<int32_t>(&code[length - 4]);
}

bool ends_with_call(Bytes code) {
  const auto from_end = [&](size_t back) { return static_cast<uint8_t>(code[code.size() - back]); };
  if (call_distance(code)) return true;
  for (size_t length = 2; length <= 7 && length <= code.size(); ++length) {
    if (from_end(length) == 0xff && indirect_call_length(from_end(length - 1)) == length) {
      return true;
    }
  }
  return false;
}

}  // namespace

const Machine& x86_64_machine() {
  static const Machine machine{
      .stack_pointer = Rsp,
      .frame_pointer = Rbp,
      .program_counter = 16,
      .link_register = std::nullopt,
      .sampled_registers = kSampled,
      .signal_registers = kSaved,
      .signal_registers_offset = 40,
      .signal_return_code = std::as_bytes(std::span(kSignalReturn)),
      .signal_return_is_in_vdso = false,
      .address_widths = kAddressWidths,
      .rule_in_stub = rule_in_stub,
      .ends_with_call = ends_with_call,
      .call_distance = call_distance,
      .jump_distance = jump_distance,
      .instruction_alignment = 1,
  };
  return machine;
}

}  // namespace hotline::unwind
