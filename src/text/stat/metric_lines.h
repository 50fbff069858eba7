// --metric-only: a line for each aggregate, and a column for each metric.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/counts/count_table.h"
#include "analysis/counts/metric_table.h"
#include "base/text_buffer.h"
#include "text/stat/line_start.h"

namespace hotline::text {

class MetricLines {
 public:
  MetricLines(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
              const LineStart& start, StatStyle style);

  // Not for JSON, whose keys are the headings.
  std::string heading() const;
  void write(const analysis::Figures& figures, std::string_view opening, TextBuffer& out) const;

 private:
  void put_cgroup(std::string_view name, TextBuffer& out) const;
  void put_cell(size_t column, std::optional<double> value, TextBuffer& out) const;

  const analysis::MetricTable& metrics_;
  StatStyle style_;
  size_t cgroup_width_ = 0;  // 0 without cgroups.
  std::vector<analysis::MetricLine> lines_;
  std::vector<std::string> line_starts_;
};

}  // namespace hotline::text
