#include "binary/call_frames/row_program.h"

#include <dwarf.h>

#include <vector>

#include "base/error.h"
#include "binary/leb128.h"

namespace hotline::binary {
namespace {

using Kind = RegisterRule::Kind;

// The three commonest instructions carry an operand in their low six bits.
constexpr uint8_t kOperandBits = 0x3f;
constexpr size_t kMaxRememberedRows = 64;

class RowProgram {
 public:
  RowProgram(const FrameSection& section, const FrameEntry& entry, ElfAddress target)
      : section_(section), entry_(entry), target_(target), location_(entry.code.start) {}

  FrameRow run() {
    const CommonEntry& common = entry_.common;
    if (common.return_register >= kFrameRegisters) fail("the return register is unknown");
    row_.return_register = static_cast<uint8_t>(common.return_register);
    row_.is_signal_frame = common.is_signal_frame;
    execute_all(common.instructions);
    initial_ = row_.registers;
    execute_all(entry_.instructions);
    return row_;
  }

 private:
  void execute_all(Bytes instructions) {
    code_ = ByteReader(instructions, "a call frame program");
    while (!code_.empty() && location_ <= target_) {
      const uint8_t opcode = code_.u8();
      if (!move_location(opcode) && !define_cfa(opcode) && !define_register(opcode)) {
        change_state(opcode);
      }
    }
  }

  bool move_location(uint8_t opcode) {
    uint64_t steps = 0;
    if ((opcode & ~kOperandBits) == DW_CFA_advance_loc) {
      steps = opcode & kOperandBits;
    } else if (opcode == DW_CFA_advance_loc1) {
      steps = code_.u8();
    } else if (opcode == DW_CFA_advance_loc2) {
      steps = code_.u16();
    } else if (opcode == DW_CFA_advance_loc4) {
      steps = code_.u32();
    } else if (opcode == DW_CFA_set_loc) {
      location_ = section_.read_address(code_, entry_.common);
    } else {
      return false;
    }
    location_ = location_ + steps * entry_.common.code_alignment;
    return true;
  }

  bool define_cfa(uint8_t opcode) {
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf ||
        opcode == DW_CFA_def_cfa_register) {
      row_.cfa_register = unsigned_operand();
      row_.cfa_expression = {};
    }
    switch (opcode) {
      case DW_CFA_def_cfa:
      case DW_CFA_def_cfa_offset:
        row_.cfa_offset = static_cast<int64_t>(unsigned_operand());
        return true;
      case DW_CFA_def_cfa_sf:
      case DW_CFA_def_cfa_offset_sf:
        row_.cfa_offset = scaled(read_sleb128(code_));
        return true;
      case DW_CFA_def_cfa_expression:
        row_.cfa_expression = block();
        return true;
      default:
        return opcode == DW_CFA_def_cfa_register;
    }
  }

  bool define_register(uint8_t opcode) {
    const uint8_t family = opcode & ~kOperandBits;
    if (family != 0) {
      const uint8_t number = opcode & kOperandBits;
      set(number, read_rule(family, number));
      return true;
    }
    switch (opcode) {
      case DW_CFA_offset_extended:
      case DW_CFA_offset_extended_sf:
      case DW_CFA_GNU_negative_offset_extended:
      case DW_CFA_val_offset:
      case DW_CFA_val_offset_sf:
      case DW_CFA_restore_extended:
      case DW_CFA_undefined:
      case DW_CFA_same_value:
      case DW_CFA_register:
      case DW_CFA_expression:
      case DW_CFA_val_expression: {
        const uint64_t number = unsigned_operand();
        set(number, read_rule(opcode, number));
        return true;
      }
      default:
        return false;
    }
  }

  RegisterRule read_rule(uint8_t opcode, uint64_t number) {
    switch (opcode) {
      case DW_CFA_offset:
      case DW_CFA_offset_extended:
        return {Kind::AtOffset, scaled(unsigned_operand())};
      case DW_CFA_offset_extended_sf:
        return {Kind::AtOffset, scaled(read_sleb128(code_))};
      case DW_CFA_GNU_negative_offset_extended:
        return {Kind::AtOffset, scaled(-unsigned_operand())};
      case DW_CFA_val_offset:
        return {Kind::IsOffset, scaled(unsigned_operand())};
      case DW_CFA_val_offset_sf:
        return {Kind::IsOffset, scaled(read_sleb128(code_))};
      case DW_CFA_restore:
      case DW_CFA_restore_extended:
        return number < kFrameRegisters ? initial_[number] : RegisterRule{};
      case DW_CFA_undefined:
        return {Kind::Undefined};
      case DW_CFA_register:
        return {Kind::InRegister, static_cast<int32_t>(unsigned_operand())};
      case DW_CFA_expression:
        return {Kind::AtExpression, 0, block()};
      case DW_CFA_val_expression:
        return {Kind::IsExpression, 0, block()};
      default:
        return {Kind::Unchanged};
    }
  }

  void change_state(uint8_t opcode) {
    switch (opcode) {
      case DW_CFA_remember_state:
        if (remembered_.size() == kMaxRememberedRows) fail("too many rows are remembered");
        remembered_.push_back(row_);
        break;
      case DW_CFA_restore_state:
        if (remembered_.empty()) fail("no row is remembered");
        row_ = remembered_.back();
        remembered_.pop_back();
        break;
      case DW_CFA_GNU_args_size:
        unsigned_operand();
        break;
      case DW_CFA_nop:
      // Whether the return address is signed needs no tracking: its signature is always removed.
      case DW_CFA_AARCH64_negate_ra_state:
        break;
      default:
        fail("call frame instruction {:#x} is unknown", opcode);
    }
  }

  void set(uint64_t number, const RegisterRule& rule) {
    if (number < kFrameRegisters) row_.registers[number] = rule;
  }
  uint64_t unsigned_operand() { return read_uleb128(code_); }
  Bytes block() { return code_.take(unsigned_operand()); }
  int32_t scaled(uint64_t factor) const {
    return static_cast<int32_t>(factor * static_cast<uint64_t>(entry_.common.data_alignment));
  }

  const FrameSection& section_;
  const FrameEntry& entry_;
  ElfAddress target_;
  ElfAddress location_;
  ByteReader code_{{}, ""};
  FrameRow row_;
  std::array<RegisterRule, kFrameRegisters> initial_;
  std::vector<FrameRow> remembered_;
};

}  // namespace

FrameRow run_to_address(const FrameSection& section, const FrameEntry& entry, ElfAddress address) {
  return RowProgram(section, entry, address).run();
}

}  // namespace hotline::binary
