// Evaluates a Program on many rows of integer inputs at once: each step is one tight loop in 64-bit
// arithmetic. A batch in which that fails is redone exactly, so results equal Program::evaluate's.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formula/program.h"

namespace hotline::formula {

class Batch {
 public:
  static constexpr size_t kRows = 32;
  using Integers = std::array<int64_t, kRows>;

  // Only `results` can be read. The program must outlive the batch.
  Batch(const Program& program, std::span<const StepId> results, size_t input_count);

  // The inputs that the results depend on. The others need not be filled.
  std::span<const uint32_t> used_inputs() const { return used_inputs_; }
  Integers& input(size_t index) { return inputs_[index]; }

  void evaluate(size_t rows);

  Value value(StepId result, size_t row) const {
    if (!exact_rows_.empty()) [[unlikely]]
      return exact_rows_[row][result];
    const Lane& lane = lanes_[result.value];
    return program_.type_of(result) == Type::Integer ? Value::of_integer(lane.integers[row])
                                                     : Value::of_real(lane.reals[row]);
  }

 private:
  union Lane {
    Integers integers;
    std::array<double, kRows> reals;
  };

  // Returns false if some row needs more than 64 bits, or is unknown.
  bool run_step(StepId id, size_t rows);

  const Program& program_;
  std::vector<StepId> varying_steps_;
  std::vector<uint32_t> used_inputs_;
  std::vector<Integers> inputs_;
  std::vector<Lane> lanes_;
  bool has_wide_constant_ = false;
  std::vector<Table<StepId, Value>> exact_rows_;
};

}  // namespace hotline::formula
