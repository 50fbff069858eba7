// The meaning of each binary operation, written once for the exact and the batch evaluator.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace hotline::formula {

// Both operands and the result have one type. A truth value is 0 or 1.
enum class Operation : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,        // Unknown if the divisor is zero.
  DivideOrZero,  // Zero if the divisor is zero.
  Minimum,
  Maximum,
  Less,
  LessOrEqual,
  Both,
  Either,
  // For integers only.
  Remainder,
  BitAnd,
  BitXor,
  ShiftLeft,
  ShiftRight,
};

// Sets `failed` where the result does not exist, or does not fit in Integer.
template <typename Integer>
[[gnu::always_inline]] inline Integer compute_integer(Operation operation, Integer a, Integer b,
                                                      bool& failed) {
  constexpr int kLongestShift = sizeof(Integer) * 8 - 2;
  Integer result = 0;
  switch (operation) {
    case Operation::Add:
      failed |= __builtin_add_overflow(a, b, &result);
      return result;
    case Operation::Subtract:
      failed |= __builtin_sub_overflow(a, b, &result);
      return result;
    case Operation::Multiply:
      failed |= __builtin_mul_overflow(a, b, &result);
      return result;
    case Operation::Divide:
      failed |= b == 0;
      [[fallthrough]];
    case Operation::DivideOrZero:
      // Dividing the lowest number by -1 would trap.
      if (b == -1) failed |= __builtin_sub_overflow(0, a, &result);
      return b == 0 || b == -1 ? result : a / b;
    case Operation::Remainder:
      failed |= b == 0;
      return b == 0 || b == -1 ? 0 : a % b;
    case Operation::BitAnd:
      return a & b;
    case Operation::BitXor:
      return a ^ b;
    case Operation::ShiftLeft:
      failed |= b < 0 || b > kLongestShift || __builtin_mul_overflow(a, Integer{1} << b, &result);
      return result;
    default:
      failed |= b < 0 || b > kLongestShift;
      return failed ? 0 : a >> b;
  }
}

// A real result that does not exist is infinite or NaN.
template <typename Number>
[[gnu::always_inline]] inline Number compute(Operation operation, Number a, Number b,
                                             bool& failed) {
  switch (operation) {
    case Operation::Minimum:
      return std::min(a, b);
    case Operation::Maximum:
      return std::max(a, b);
    case Operation::Less:
      return a < b;
    case Operation::LessOrEqual:
      return a <= b;
    case Operation::Both:
      return a != 0 && b != 0;
    case Operation::Either:
      return a != 0 || b != 0;
    default:
      break;
  }
  if constexpr (std::is_floating_point_v<Number>) {
    Number result = a + b;
    if (operation == Operation::Subtract) result = a - b;
    if (operation == Operation::Multiply) result = a * b;
    if (operation == Operation::Divide) result = a / b;
    if (operation == Operation::DivideOrZero) result = b == 0 ? 0 : a / b;
    failed |= !std::isfinite(result);
    return result;
  } else {
    return compute_integer(operation, a, b, failed);
  }
}

// Cuts off the fraction.
template <typename Integer>
Integer to_integer(double number, bool& failed) {
  constexpr auto kLimit = static_cast<double>(Integer{1} << (sizeof(Integer) * 8 - 2));
  const bool fits = std::fabs(number) < kLimit;
  failed |= !fits;
  return fits ? static_cast<Integer>(number) : 0;
}

}  // namespace hotline::formula
