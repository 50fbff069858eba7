// A metric expression from perf's JSON tables, such as
//   "d_ratio(cpu@uops\\,cmask\\=1@, cycles) if #smt_on else min(ipc, 4)"
// Operators, from the loosest: A if C else B, |, ^, &, < >, + -, * / %, unary -.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formula/program.h"

namespace hotline::formula {

// What is settled before anything is counted. A function that is left empty knows nothing.
struct MetricContext {
  // "#SMT_on" asks for "smt_on".
  std::function<std::optional<double>(std::string_view name)> literal;
  std::function<bool(std::string_view event)> has_event;
  std::function<bool(std::string_view id)> is_cpu;  // strcmp_cpuid_str(ID)
  // The expression of the metric with this name, if there is one. Other names are events.
  std::function<std::optional<std::string>(std::string_view name)> metric;
};

struct MetricInput {
  // Without escapes, and with "/" for "@": "cpu/uops,cmask=1/". Also "duration_time".
  std::string event;
  // Wanted is source_count(EVENT): how many counters were summed, rather than their sum.
  bool is_source_count = false;

  auto operator<=>(const MetricInput&) const = default;
};

class Metric {
 public:
  // Throws an Error if the expression is malformed or refers to itself.
  explicit Metric(std::string_view expression, const MetricContext& context = {});

  // Each once, and none from a branch that the context rules out.
  const std::vector<MetricInput>& inputs() const { return inputs_; }

  // Takes a value for each input. Unknown if one that matters is, or after a division by zero.
  std::optional<double> evaluate(std::span<const std::optional<double>> values) const;

 private:
  Program program_;
  StepId result_{};
  std::vector<MetricInput> inputs_;
  std::vector<uint32_t> input_indexes_;  // In the program, which also has the ruled-out inputs.
  size_t program_input_count_ = 0;
};

}  // namespace hotline::formula
