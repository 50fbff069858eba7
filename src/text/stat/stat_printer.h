// stat's output in the layout of perf 6.1: for people, as CSV, or as one JSON object a line.
#pragma once

#include <optional>
#include <string>

#include "analysis/counts/count_table.h"
#include "analysis/counts/metric_table.h"
#include "analysis/counts/repeats.h"
#include "base/text_buffer.h"
#include "host/workload.h"
#include "text/stat/count_lines.h"
#include "text/stat/line_start.h"
#include "text/stat/metric_lines.h"

namespace hotline::text {

// What stands around the totals, for people.
struct TotalsFrame {
  std::string subject;  // "'make -j8'", "process id '570'"
  std::optional<host::WorkloadExit> workload;
  const analysis::Repeats* repeats = nullptr;
  bool after_intervals = false;
};

class StatPrinter {
 public:
  StatPrinter(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
              const StatStyle& style);

  // `number` counts from 0, and decides where headings are repeated.
  void write_interval(const analysis::Figures& figures, size_t number, TextBuffer& out) const;
  void write_totals(const analysis::Figures& figures, const TotalsFrame& frame,
                    TextBuffer& out) const;

 private:
  void write_lines(const analysis::Figures& figures, std::string_view opening,
                   TextBuffer& out) const;

  StatStyle style_;
  LineStart start_;
  // Exactly one of these.
  std::optional<CountLines> count_lines_;
  std::optional<MetricLines> metric_lines_;
};

}  // namespace hotline::text
