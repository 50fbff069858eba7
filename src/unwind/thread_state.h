// What a walk knows about a stopped thread: some of its registers, and a copy of its stack.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.h"
#include "binary/call_frames.h"

namespace hotline::unwind {

// Registers go by their DWARF numbers, and the program counter follows them.
constexpr uint8_t kProgramCounter = binary::kFrameRegisters;
// In a table of register numbers, one that unwinding has no use for.
constexpr uint8_t kOtherRegister = UINT8_MAX;

class Registers {
 public:
  bool has(uint64_t number) const { return number < values_.size() && (known_ >> number & 1); }
  // Meaningful only for a register that is known.
  uint64_t operator[](uint8_t number) const { return values_[number]; }
  std::optional<uint64_t> get(uint64_t number) const {
    return has(number) ? std::optional(values_[number]) : std::nullopt;
  }

  void set(uint8_t number, uint64_t value) {
    values_[number] = value;
    known_ |= uint64_t{1} << number;
  }
  void forget(uint8_t number) { known_ &= ~(uint64_t{1} << number); }
  void forget_all_but(uint8_t number) { known_ &= uint64_t{1} << number; }

 private:
  std::array<uint64_t, kProgramCounter + 1> values_{};
  uint64_t known_ = 0;
};

struct StackCopy {
  uint64_t start = 0;  // The thread's stack pointer.
  Bytes bytes;

  bool holds(uint64_t address) const {
    return address - start < bytes.size() && bytes.size() - (address - start) >= sizeof(uint64_t);
  }
  // The address must be held.
  uint64_t word(uint64_t address) const { return load<uint64_t>(bytes.data() + (address - start)); }
};

}  // namespace hotline::unwind
