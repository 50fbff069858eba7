#include "formula/batch.h"

#include <algorithm>
#include <limits>

namespace hotline::formula {
namespace {

// With the operation as a constant, the loop holds no dispatch.
template <Operation Known, typename Number>
bool compute_rows(const Number* a, const Number* b, Number* result, size_t rows) {
  bool failed = false;
  for (size_t row = 0; row < rows; ++row) result[row] = compute(Known, a[row], b[row], failed);
  return !failed;
}

template <typename Number>
bool compute_rows(Operation operation, const Number* a, const Number* b, Number* result,
                  size_t rows) {
  switch (operation) {
    case Operation::Add:
      return compute_rows<Operation::Add>(a, b, result, rows);
    case Operation::Multiply:
      return compute_rows<Operation::Multiply>(a, b, result, rows);
    case Operation::DivideOrZero:
      return compute_rows<Operation::DivideOrZero>(a, b, result, rows);
    default:
      break;
  }
  bool failed = false;
  for (size_t row = 0; row < rows; ++row) result[row] = compute(operation, a[row], b[row], failed);
  return !failed;
}

}  // namespace

Batch::Batch(const Program& program, std::span<const StepId> results, size_t input_count)
    : program_(program), inputs_(input_count), lanes_(program.steps().size()) {
  for (const StepId id : program.steps_for(results)) {
    const Step& step = program.steps()[id];
    if (step.kind == Step::Kind::Input) used_inputs_.push_back(step.input);
    if (step.kind != Step::Kind::Constant) {
      varying_steps_.push_back(id);
    } else if (step.type == Type::Integer) {
      const auto narrow = static_cast<int64_t>(step.constant.integer());
      has_wide_constant_ |= narrow != step.constant.integer();
      lanes_[id.value].integers.fill(narrow);
    } else {
      lanes_[id.value].reals = {};
      lanes_[id.value].reals.fill(
          step.constant.number().value_or(std::numeric_limits<double>::quiet_NaN()));
    }
  }
}

bool Batch::run_step(StepId id, size_t rows) {
  const Step& step = program_.steps()[id];
  Lane& result = lanes_[id.value];
  if (step.kind == Step::Kind::Input) {
    result.integers = inputs_[step.input];
    return true;
  }
  if (step.kind == Step::Kind::Choose) return false;
  const Lane& first = lanes_[step.first.value];
  if (step.kind == Step::Kind::Binary) {
    const Lane& second = lanes_[step.second.value];
    return step.type == Type::Integer
               ? compute_rows(step.operation, first.integers.data(), second.integers.data(),
                              result.integers.data(), rows)
               : compute_rows(step.operation, first.reals.data(), second.reals.data(),
                              result.reals.data(), rows);
  }
  bool failed = false;
  if (step.type == Type::Real) {
    std::copy_n(first.integers.begin(), rows, result.reals.begin());
  } else {
    for (size_t row = 0; row < rows; ++row) {
      result.integers[row] = to_integer<int64_t>(first.reals[row], failed);
    }
  }
  return !failed;
}

void Batch::evaluate(size_t rows) {
  exact_rows_.clear();
  const auto run = [&](StepId id) { return run_step(id, rows); };
  if (!has_wide_constant_ && std::ranges::all_of(varying_steps_, run)) return;
  std::vector<Value> values(inputs_.size());
  for (size_t row = 0; row < rows; ++row) {
    for (const uint32_t index : used_inputs_) {
      values[index] = Value::of_integer(inputs_[index][row]);
    }
    exact_rows_.push_back(program_.evaluate(values));
  }
}

}  // namespace hotline::formula
