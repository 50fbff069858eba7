// The arguments of a format's "print fmt": C expressions over the fields of a sample, with the
// kernel's helpers such as __print_flags. Integers behave as in C, but never overflow or trap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tracepoints/fields.h"

namespace hotline::tracepoints {

struct Expression {
  enum class Kind : uint8_t {
    Constant,
    Name,  // Of a kernel variable, or of a constant that the kernel did not resolve. Counts as 0.
    String,
    Field,
    Length,   // Of a field's array, in bytes.
    Element,  // array, index
    Cast,
    Choice,  // condition, if true, if false
    // Of two numbers.
    Either,
    Both,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    // These have only a text.
    Flags,     // value, separator, and pairs of a mask and its name
    Symbolic,  // value, and pairs of a value and its name
    Hex,       // array, length, separator
    Numbers,   // array, count, size of one
    Bitmask,   // array
    CpuList,   // array
  };

  Kind kind = Kind::Constant;
  IntegerType type;
  uint16_t height = 0;  // Bounded, so that walks may recurse.
  uint64_t value = 0;
  std::string text;
  const Field* field = nullptr;
  std::vector<Expression> operands;

  // Nothing after a division by zero, outside the sample, or for what is no number.
  std::optional<uint64_t> number(Bytes sample) const;
  // The array or string that it stands for, if it does.
  std::optional<Bytes> bytes(Bytes sample) const;
  // Itself, or the side of its choices that holds. Null if a condition has no value.
  const Expression* chosen(Bytes sample) const;
};

// Reads expressions between commas. Throws an Error for anything that it does not understand.
std::vector<Expression> parse_arguments(std::string_view text, std::span<const Field> fields,
                                        uint8_t long_size);

}  // namespace hotline::tracepoints
