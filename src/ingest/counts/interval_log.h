// Reads what `stat -I` printed, ours or perf's: the layout for people, CSV or JSON, in any locale.
// Lines of other programs among them are passed over.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"

namespace hotline::ingest {

// One line. It has a count, a metric or both.
struct LoggedCount {
  uint64_t time = 0;  // The end of its interval, in nanoseconds.
  std::string label;  // "S0-D1"; empty for the sum of everything.
  std::string event;
  std::string cgroup;
  std::string unit;
  std::optional<double> value;
  std::string metric_name;
  std::optional<double> metric;
};

// Returns notes on what was left out. Throws if the text holds no interval.
std::vector<std::string> read_interval_log(std::string_view text,
                                           FunctionRef<void(const LoggedCount&)> visit);

}  // namespace hotline::ingest
