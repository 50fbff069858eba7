#include "formula/program.h"

#include <algorithm>

namespace hotline::formula {
namespace {

Value converted(Value value, Type type) {
  if (!value.is_known()) return {};
  if (type == Type::Real) return Value::of_real(value.number());
  bool failed = false;
  const Wide whole = to_integer<Wide>(value.real(), failed);
  return failed ? Value() : Value::of_integer(whole);
}

Value computed(Operation operation, Value a, Value b) {
  if (!a.is_known() || !b.is_known()) return {};
  bool failed = false;
  const Value result = a.is_integer()
                           ? Value::of_integer(compute(operation, a.integer(), b.integer(), failed))
                           : Value::of_real(compute(operation, a.real(), b.real(), failed));
  return failed ? Value() : result;
}

bool is_constant(const Step& step) { return step.kind == Step::Kind::Constant; }

}  // namespace

StepId Program::add(Step step) {
  const Key key{step.kind,
                step.type,
                step.operation,
                step.first,
                step.second,
                step.condition,
                step.input,
                step.constant.is_known(),
                step.constant.integer(),
                step.constant.real()};
  const auto [place, is_new] = known_steps_.try_emplace(key);
  if (is_new) place->second = steps_.add(step);
  return place->second;
}

StepId Program::constant(Value value) {
  return add({.type = value.is_integer() ? Type::Integer : Type::Real, .constant = value});
}

StepId Program::input(uint32_t index, Type type) {
  return add({.kind = Step::Kind::Input, .type = type, .input = index});
}

StepId Program::convert(StepId operand, Type type) {
  if (type_of(operand) == type) return operand;
  if (is_constant(steps_[operand])) return constant(converted(steps_[operand].constant, type));
  return add({.kind = Step::Kind::Convert, .type = type, .first = operand});
}

StepId Program::apply(Operation operation, Type type, StepId first, StepId second) {
  first = convert(first, type);
  second = convert(second, type);
  if (is_never_known(first) || is_never_known(second)) return constant({});
  if (is_constant(steps_[first]) && is_constant(steps_[second])) {
    return constant(computed(operation, steps_[first].constant, steps_[second].constant));
  }
  return add({Step::Kind::Binary, type, operation, first, second});
}

StepId Program::choose(StepId condition, StepId if_true, StepId if_false) {
  if_true = convert(if_true, Type::Real);
  if_false = convert(if_false, Type::Real);
  if (is_never_known(condition)) return condition;
  if (is_constant(steps_[condition])) {
    return steps_[condition].constant.is_true() ? if_true : if_false;
  }
  return add(
      {.kind = Step::Kind::Choose, .first = if_true, .second = if_false, .condition = condition});
}

bool Program::is_never_known(StepId id) const {
  return is_constant(steps_[id]) && !steps_[id].constant.is_known();
}

std::vector<StepId> Program::steps_for(std::span<const StepId> results) const {
  std::vector<bool> is_needed(steps_.size());
  for (const StepId result : results) is_needed[result.value] = true;
  std::vector<StepId> needed;
  for (size_t index = steps_.size(); index-- > 0;) {
    if (!is_needed[index]) continue;
    const Step& step = steps_[needed.emplace_back(StepId::at(index))];
    for (const StepId operand : {step.first, step.second, step.condition}) {
      if (operand.valid()) is_needed[operand.value] = true;
    }
  }
  std::ranges::reverse(needed);
  return needed;
}

Table<StepId, Value> Program::evaluate(std::span<const Value> inputs) const {
  Table<StepId, Value> values;
  values.reserve(steps_.size());
  const auto value_of = [&](const Step& step) -> Value {
    switch (step.kind) {
      case Step::Kind::Constant:
        return step.constant;
      case Step::Kind::Input:
        return inputs[step.input];
      case Step::Kind::Convert:
        return converted(values[step.first], step.type);
      case Step::Kind::Binary:
        return computed(step.operation, values[step.first], values[step.second]);
      case Step::Kind::Choose:
        if (!values[step.condition].is_known()) break;
        return values[values[step.condition].is_true() ? step.first : step.second];
    }
    return {};
  };
  for (const Step& step : steps_) values.add(value_of(step));
  return values;
}

}  // namespace hotline::formula
