// Formulas compiled to one list of typed steps over numbered inputs. A step uses only earlier
// ones; equal steps are shared, and those that need no input are computed as they are added.
// Whatever depends on an unknown value is unknown, and so is an integer beyond 128 bits.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "base/id.h"
#include "formula/operations.h"
#include "formula/value.h"

namespace hotline::formula {

using StepId = Id<struct StepTag>;

struct Step {
  enum class Kind : uint8_t { Constant, Input, Convert, Binary, Choose };

  Kind kind = Kind::Constant;
  Type type = Type::Real;
  Operation operation = Operation::Add;
  StepId first = StepId::none();
  StepId second = StepId::none();
  StepId condition = StepId::none();  // Choose: `first` if it holds, else `second`.
  uint32_t input = 0;
  Value constant;
};

class Program {
 public:
  StepId constant(Value value);
  StepId input(uint32_t index, Type type);
  StepId convert(StepId operand, Type type);
  // Converts both operands to `type` first.
  StepId apply(Operation operation, Type type, StepId first, StepId second);
  // The result is real. Only the chosen operand needs to be known.
  StepId choose(StepId condition, StepId if_true, StepId if_false);

  const Table<StepId, Step>& steps() const { return steps_; }
  Type type_of(StepId id) const { return steps_[id].type; }
  // Whether it is unknown whatever the inputs are.
  bool is_never_known(StepId id) const;

  // The steps that `results` depend on, with themselves, in order.
  std::vector<StepId> steps_for(std::span<const StepId> results) const;

  // The value of every step. Each input has the type that it was declared with, or is unknown.
  Table<StepId, Value> evaluate(std::span<const Value> inputs) const;

 private:
  using Key =
      std::tuple<Step::Kind, Type, Operation, StepId, StepId, StepId, uint32_t, bool, Wide, double>;

  StepId add(Step step);

  Table<StepId, Step> steps_;
  std::map<Key, StepId> known_steps_;
};

}  // namespace hotline::formula
