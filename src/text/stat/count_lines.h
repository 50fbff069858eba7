// A line for each row: the count, its event, the share of time counted, and its metrics. What is
// the same in every interval is laid out once.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/counts/count_table.h"
#include "analysis/counts/metric_table.h"
#include "base/text_buffer.h"
#include "text/stat/line_start.h"

namespace hotline::text {

class CountLines {
 public:
  CountLines(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
             const LineStart& start, StatStyle style);

  std::string heading() const;
  void write(const analysis::Figures& figures, std::string_view opening, TextBuffer& out) const;

 private:
  struct ShownMetric {
    std::optional<double> value;
    analysis::MetricStyle style = analysis::MetricStyle::Fine;
    std::string_view name;  // Ready for the format.
  };
  struct Line {
    std::string_view opening;
    uint32_t row;
    const analysis::RowFigure& figure;
    const std::vector<ShownMetric>& metrics;
  };

  std::string event_text(const analysis::ShownEvent& event, size_t name_width) const;
  std::string escaped(std::string_view text) const;
  void put_count(const Line& line, TextBuffer& out) const;
  void write_human(const Line& line, TextBuffer& out) const;
  void write_csv(const Line& line, TextBuffer& out) const;
  void write_json(const Line& line, TextBuffer& out) const;

  const analysis::CountTable& counts_;
  const analysis::MetricTable& metrics_;
  StatStyle style_;
  bool has_cgroups_;
  size_t unit_width_ = 4;
  std::vector<std::string> row_starts_;
  std::vector<std::string> event_texts_;
  std::vector<std::string> uncounted_event_texts_;  // For people, perf pads these less.
  std::vector<std::string> metric_names_;
  std::vector<std::string> rate_names_;
};

// How many decimals a metric is shown with, outside JSON.
int decimals_of(analysis::MetricStyle style);

}  // namespace hotline::text
