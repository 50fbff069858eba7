// How stat's output is to look.
#pragma once

#include <string>

#include "text/format.h"

namespace hotline::text {

struct StatStyle {
  Format format = Format::Text;
  std::string separator = ",";
  bool metric_only = false;
  bool big_numbers = false;   // Commas between thousands, for people.
  bool clear_screen = false;  // Before each interval.
  bool marks_summary = true;  // In CSV, "summary" stands where the intervals have their time.
  bool lists_each_run = false;
  bool has_variance = false;  // Runs were repeated.
};

}  // namespace hotline::text
