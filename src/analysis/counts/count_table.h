// Which sites each row of stat's output sums. It is worked out once; after that, a round costs time
// in proportion to its sites, in every mode.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/counts/aggregate_id.h"
#include "events/counters.h"

namespace hotline::analysis {

struct CountOptions {
  Aggregation aggregation;
  bool scale = true;         // Make up for the time in which a counter had to give way to others.
  bool merge_boxes = true;   // One row for an event on all uncore boxes of a kind.
  bool merge_cores = false;  // One row for an event on all kinds of core.
  bool per_core_on_each_thread = false;
  bool hide_zeros = false;
};

struct ShownEvent {
  std::string name;
  const events::Counter* counter = nullptr;  // The first of those that were merged.
  events::Availability availability = events::Availability::Available;
};

struct CountAggregate {
  AggregateId id;
  std::string label;
};

struct CountRow {
  uint32_t aggregate = 0;
  uint32_t event = 0;
  uint32_t cpu_count = 0;
  std::vector<uint32_t> sites;
};

struct RowFigure {
  std::optional<double> count;  // Before the event's own scale. Empty if nothing was counted.
  uint64_t enabled = 0;
  uint64_t running = 0;
  std::optional<double> noise;  // The standard error of repeated runs, in percent of their mean.

  double percent_running() const {
    return running == enabled ? 100
                              : 100.0 * static_cast<double>(running) / static_cast<double>(enabled);
  }
};

struct Figures {
  uint64_t time = 0;
  uint64_t duration = 0;
  std::vector<RowFigure> rows;
  std::vector<uint32_t> order;                 // The rows to show.
  std::vector<std::optional<double>> metrics;  // By MetricTable::cells().
};

class CountTable {
 public:
  // Refers to `set` from then on.
  CountTable(const events::CounterSet& set, const CountOptions& options);

  AggregationMode mode() const { return options_.aggregation.mode; }
  const std::vector<ShownEvent>& events() const { return events_; }
  const std::vector<CountAggregate>& aggregates() const { return aggregates_; }  // Ascending.
  const std::vector<CountRow>& rows() const { return rows_; }
  bool has_cgroups() const;

  // Fills in all but the order and the metrics.
  Figures sum(events::Round round) const;
  void put_in_order(Figures& figures) const;

 private:
  std::vector<uint32_t> merge_counters();
  void make_rows(const std::vector<uint32_t>& event_of_counter);
  void find_sibling_sites();

  const events::CounterSet& set_;
  CountOptions options_;
  std::vector<ShownEvent> events_;
  std::vector<CountAggregate> aggregates_;
  std::vector<CountRow> rows_;
  // Sites that count one event on one task, each on another kind of core.
  std::vector<std::vector<uint32_t>> sibling_sites_;
};

}  // namespace hotline::analysis
