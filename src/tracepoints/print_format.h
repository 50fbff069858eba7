// The "print fmt" of a tracepoint's description: the kernel's printf, cut into one clause for each
// conversion.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tracepoints/expression.h"

namespace hotline::tracepoints {

struct Clause {
  std::string lead;  // The plain text before the conversion.
  std::string flags;
  std::optional<Expression> width;
  std::optional<Expression> precision;
  IntegerType type;    // Of a number.
  char letter = 'd';   // One of "diuxXocsp".
  std::string suffix;  // The "I4" of "%pI4".
  Expression argument;
};

struct PrintFormat {
  std::vector<Clause> clauses;
  std::string ending;  // The plain text after the last conversion.
};

// Nothing if it needs more of the kernel than the format tells. It points to `fields`.
std::optional<PrintFormat> read_print_format(std::string_view description,
                                             std::span<const Field> fields, uint8_t long_size);

}  // namespace hotline::tracepoints
