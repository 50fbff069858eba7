// One decoded machine instruction: where it lies and where control goes after it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "base/address.h"

namespace hotline::disasm {

enum class Flow : uint8_t {
  Next,
  Branch,  // A conditional jump.
  Jump,
  Call,
  Return,
  Invalid,  // Bytes that are no instruction.
};

struct Instruction {
  ElfAddress address{};
  // Where a direct branch, jump or call leads.
  std::optional<ElfAddress> target;
  uint8_t size = 0;  // With its prefixes, such as `lock`.
  Flow flow = Flow::Next;
  bool is_nop = false;

  ElfAddress end() const { return address + size; }
  bool is_jump() const { return flow == Flow::Branch || flow == Flow::Jump; }
  // Whether the next instruction can follow it without a taken branch in between.
  bool runs_on() const { return flow == Flow::Next || flow == Flow::Branch; }
};

// Instructions that lie end to end.
using Code = std::span<const Instruction>;

// The index of the instruction that holds the byte at `address`.
template <std::ranges::random_access_range Instructions>
std::optional<uint32_t> index_at(const Instructions& code, ElfAddress address) {
  const auto found = std::ranges::upper_bound(code, address, {}, &Instruction::end);
  if (found == code.end() || address < found->address) return std::nullopt;
  return static_cast<uint32_t>(found - code.begin());
}

}  // namespace hotline::disasm
