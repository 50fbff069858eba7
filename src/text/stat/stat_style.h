// How stat's output is to look.
#pragma once

#include <cstdint>
#include <string>

namespace hotline::text {

enum class StatFormat : uint8_t { Human, Csv, Json };

struct StatStyle {
  StatFormat format = StatFormat::Human;
  std::string separator = ",";
  bool metric_only = false;
  bool big_numbers = false;   // Commas between thousands, for people.
  bool clear_screen = false;  // Before each interval.
  bool marks_summary = true;  // In CSV, "summary" stands where the intervals have their time.
  bool lists_each_run = false;
  bool has_variance = false;  // Runs were repeated.
};

}  // namespace hotline::text
