// The counters that can be shown for one device, compiled into a single program over Counts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formula/program.h"
#include "gpu/oa/metric_set.h"

namespace hotline::gpu::oa {

struct Counter {
  std::string symbol;
  std::string name;
  std::string description;
  std::string unit;
  formula::StepId result{};
  bool needs_only_time = false;
};

class Counters {
 public:
  // Without a set, the named counters are GpuTime, GpuCoreClocks and AvgGpuCoreFrequency.
  Counters(const Device& device, const ReportLayout& layout, const std::optional<MetricSet>& set);

  const formula::Program& program() const { return program_; }
  // Those that the device has, in order of symbol. Without a set, the raw ones follow.
  const std::vector<Counter>& all() const { return all_; }
  const Counter* find(std::string_view symbol) const;

  // Symbols, "all" and "raw", between commas; each is taken once. Throws for an unknown name.
  std::vector<Counter> select(std::string_view list) const;

 private:
  formula::Program program_;
  std::vector<Counter> all_;
  std::vector<Counter> raw_;
  bool has_set_;
};

// Whether an availability equation holds. One that needs what the device does not tell, does.
bool is_available(std::string_view availability, const Device& device);

}  // namespace hotline::gpu::oa
