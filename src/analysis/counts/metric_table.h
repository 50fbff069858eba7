// Which metrics each aggregate has, and which rows of a CountTable feed them. A metric only ever
// combines counts of one aggregate and one cgroup.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/counts/count_table.h"
#include "analysis/counts/derived_metrics.h"
#include "events/metric_choice.h"
#include "formula/metric.h"

namespace hotline::analysis {

struct MetricColumn {
  std::string name;     // As it stands beside a count.
  std::string heading;  // As it stands alone; no two are the same.
  MetricStyle style = MetricStyle::Chosen;
  formula::Metric formula;
  double scale = 1;
};

struct MetricCell {
  // A formula's input: the sum of some rows, each times a factor, or else a figure of the round.
  struct Input {
    enum class Kind : uint8_t { Rows, Seconds, SourceCount } kind = Kind::Rows;
    std::vector<uint32_t> rows;
    double factor = 1;
  };

  uint32_t column = 0;
  uint32_t row = 0;  // The one that it stands beside.
  std::vector<Input> inputs;
};

// One aggregate in one cgroup, for output that has metrics alone.
struct MetricLine {
  std::vector<uint32_t> rows;
  std::vector<std::optional<uint32_t>> cells;  // By column.
};

class MetricTable {
 public:
  // An event that a chosen metric uses has no derived one. Throws if a metric's event is missing.
  MetricTable(const CountTable& counts, std::span<const events::ChosenMetric> chosen);

  const std::vector<MetricColumn>& columns() const { return columns_; }
  const std::vector<MetricCell>& cells() const { return cells_; }
  const std::vector<uint32_t>& cells_of_row(size_t row) const { return cells_of_row_[row]; }
  std::vector<MetricLine> lines() const;

  // Fills in the order and the metrics.
  void complete(Figures& figures) const;

 private:
  // For each input of a formula, the events whose rows it sums.
  using Sources = std::vector<std::vector<uint32_t>>;

  void add_chosen(const events::ChosenMetric& metric, std::vector<bool>& used);
  void add_derived(uint32_t event, const DerivedMetric& metric);
  void add_cells(uint32_t column, const std::vector<uint32_t>& anchors, const Sources& sources,
                 bool takes_units);
  void make_headings_distinct();

  const CountTable& counts_;
  std::vector<std::vector<uint32_t>> rows_of_event_;  // Ascending by aggregate.
  std::map<std::string_view, std::vector<uint32_t>> events_of_cgroup_;
  std::vector<MetricColumn> columns_;
  std::vector<uint32_t> column_events_;  // The event that each column first stood beside.
  std::vector<MetricCell> cells_;
  std::vector<std::vector<uint32_t>> cells_of_row_;
};

}  // namespace hotline::analysis
