// How a report looks, as opposed to what it holds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/report/tables.h"
#include "text/table.h"

namespace hotline::text {

struct LabelStyle {
  bool demangles = true;
  bool full_source_paths = false;
  bool nanoseconds = false;
  bool calls_threads_pid = true;  // perf's key `pid` groups by thread.
};

enum class GraphMode : uint8_t { Graph, Fractal, Flat, Folded };
enum class GraphValue : uint8_t { Percent, Period, Count };

struct GraphStyle {
  GraphMode mode = GraphMode::Graph;
  GraphValue value = GraphValue::Percent;
  uint32_t limit = UINT32_MAX;  // Of the paths of a row, or in a tree of the branches of a node.
};

struct ReportStyle {
  std::vector<analysis::Field> columns;
  LabelStyle labels;
  GraphStyle graph;
  TableStyle table;
  bool is_quiet = false;  // Rows without headings.
  // For the heading: what every row has in common, such as "comm: cc1", and the value of --time.
  std::vector<std::string> constants;
  std::string time_slices;
};

}  // namespace hotline::text
