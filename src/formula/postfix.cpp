#include "formula/postfix.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/words.h"

namespace hotline::formula {
namespace {

struct Operator {
  std::string_view word;
  Operation operation;
  Type result;
  // Otherwise it is computed as in C: in integers, unless an operand is real.
  bool converts_operands = false;
  bool swaps_operands = false;
};

constexpr Operator kOperators[] = {
    {"UADD", Operation::Add, Type::Integer},
    {"USUB", Operation::Subtract, Type::Integer},
    {"UMUL", Operation::Multiply, Type::Integer},
    {"UMIN", Operation::Minimum, Type::Integer},
    {"UDIV", Operation::DivideOrZero, Type::Integer, true},
    {"FADD", Operation::Add, Type::Real},
    {"FSUB", Operation::Subtract, Type::Real},
    {"FMUL", Operation::Multiply, Type::Real},
    {"FDIV", Operation::DivideOrZero, Type::Real, true},
    {"FMAX", Operation::Maximum, Type::Real, true},
    {"AND", Operation::BitAnd, Type::Integer, true},
    {"<<", Operation::ShiftLeft, Type::Integer, true},
    {">>", Operation::ShiftRight, Type::Integer, true},
    {"ULT", Operation::Less, Type::Integer},
    {"ULTE", Operation::LessOrEqual, Type::Integer},
    {"UGT", Operation::Less, Type::Integer, false, true},
    {"UGTE", Operation::LessOrEqual, Type::Integer, false, true},
    {"&&", Operation::Both, Type::Integer},
};

StepId apply(Program& program, const Operator& op, StepId a, StepId b) {
  if (op.swaps_operands) std::swap(a, b);
  const bool has_real = program.type_of(a) == Type::Real || program.type_of(b) == Type::Real;
  const Type promoted = has_real ? Type::Real : Type::Integer;
  const Type type = op.converts_operands ? op.result : promoted;
  return program.convert(program.apply(op.operation, type, a, b), op.result);
}

Value literal(std::string_view word) {
  if (word == "true" || word == "false") return Value::of_integer(word == "true" ? 1 : 0);
  const auto whole = word.starts_with("0x") ? parse_number<uint64_t>(word.substr(2), 16)
                                            : parse_number<uint64_t>(word);
  return whole ? Value::of_integer(*whole) : Value::of_real(parse_number<double>(word));
}

}  // namespace

StepId compile_postfix(Program& program, std::string_view equation, const PostfixNames& names) {
  const std::vector<std::string_view> words = split_words(equation, " \t\n");
  std::vector<StepId> stack;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (at + 2 < words.size() && words[at + 2] == "READ") {
      const auto index = parse_number<uint32_t>(words[at + 1]);
      if (!index) fail("READ needs a bank and a number in the equation '{}'", equation);
      stack.push_back(names.counter(word, *index));
      at += 2;
    } else if (word.starts_with('$')) {
      stack.push_back(names.variable(word.substr(1)));
    } else if (const Value number = literal(word); number.is_known()) {
      stack.push_back(program.constant(number));
    } else {
      const Operator* const op = std::ranges::find(kOperators, word, &Operator::word);
      if (op == std::end(kOperators)) fail("unknown '{}' in the equation '{}'", word, equation);
      if (stack.size() < 2) fail("{} lacks an operand in the equation '{}'", word, equation);
      const StepId second = stack.back();
      stack.pop_back();
      stack.back() = apply(program, *op, stack.back(), second);
    }
  }
  if (stack.size() != 1) fail("the equation '{}' gives {} values", equation, stack.size());
  return stack.back();
}

}  // namespace hotline::formula
