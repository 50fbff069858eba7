#include "tracepoints/expression.h"

namespace hotline::tracepoints {
namespace {

using Kind = Expression::Kind;

std::optional<uint64_t> divide(Kind kind, uint64_t a, uint64_t b, bool is_signed) {
  if (b == 0) return std::nullopt;
  if (!is_signed) return kind == Kind::Divide ? a / b : a % b;
  const __int128_t wide = static_cast<int64_t>(a);  // The lowest number divided by -1 would trap.
  return kind == Kind::Divide ? wide / static_cast<int64_t>(b) : wide % static_cast<int64_t>(b);
}

std::optional<uint64_t> compute(Kind kind, uint64_t a, uint64_t b, bool is_signed) {
  const uint64_t sign = is_signed ? uint64_t{1} << 63 : 0;
  switch (kind) {
    case Kind::BitOr:
      return a | b;
    case Kind::BitXor:
      return a ^ b;
    case Kind::BitAnd:
      return a & b;
    case Kind::Equal:
      return a == b;
    case Kind::Unequal:
      return a != b;
    case Kind::Less:
      return (a ^ sign) < (b ^ sign);
    case Kind::LessOrEqual:
      return (a ^ sign) <= (b ^ sign);
    case Kind::ShiftLeft:
      return a << b % 64;
    case Kind::ShiftRight:
      return is_signed ? static_cast<int64_t>(a) >> b % 64 : a >> b % 64;
    case Kind::Add:
      return a + b;
    case Kind::Subtract:
      return a - b;
    case Kind::Multiply:
      return a * b;
    default:
      return divide(kind, a, b, is_signed);
  }
}

// A comparison has the type of its operands here; 0 and 1 fit any.
std::optional<uint64_t> of_two_numbers(const Expression& node, Bytes sample) {
  const auto a = node.operands[0].number(sample);
  if (!a) return std::nullopt;
  const bool is_logical = node.kind == Kind::Either || node.kind == Kind::Both;
  if (is_logical && (*a != 0) == (node.kind == Kind::Either)) return *a != 0;
  const auto b = node.operands[1].number(sample);
  if (!b) return std::nullopt;
  if (is_logical) return *b != 0;
  const IntegerType type = node.type;
  const auto result = compute(node.kind, type.narrow(*a), type.narrow(*b), type.is_signed);
  return result ? std::optional(type.narrow(*result)) : std::nullopt;
}

}  // namespace

std::optional<uint64_t> Expression::number(Bytes sample) const {
  switch (kind) {
    case Kind::Constant:
    case Kind::Name:
      return value;
    case Kind::Field:
      return field->kind == Field::Kind::Number ? type.element(field->in(sample), 0) : std::nullopt;
    case Kind::Length:
      return field->in(sample).size();
    case Kind::Element: {
      const auto array = operands[0].bytes(sample);
      const auto index = operands[1].number(sample);
      return array && index ? type.element(*array, *index) : std::nullopt;
    }
    case Kind::Cast:
    case Kind::Choice: {
      const Expression* const inner = kind == Kind::Cast ? operands.data() : chosen(sample);
      const auto result = inner != nullptr ? inner->number(sample) : std::nullopt;
      return result ? std::optional(type.narrow(*result)) : std::nullopt;
    }
    default:
      if (kind < Kind::Either || kind > Kind::Remainder) return std::nullopt;
      return of_two_numbers(*this, sample);
  }
}

std::optional<Bytes> Expression::bytes(Bytes sample) const {
  const Expression* const side = chosen(sample);
  if (side == nullptr) return std::nullopt;
  if (side->kind == Kind::String) return as_bytes(side->text);
  if (side->kind == Kind::Field) return side->field->in(sample);
  return std::nullopt;
}

const Expression* Expression::chosen(Bytes sample) const {
  if (kind != Kind::Choice) return this;
  const auto condition = operands[0].number(sample);
  return condition ? operands[*condition != 0 ? 1 : 2].chosen(sample) : nullptr;
}

}  // namespace hotline::tracepoints
