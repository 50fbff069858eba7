// What `report` shows: for each event, or group of events, the rows in the order of display.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "analysis/aggregate.h"

namespace hotline::analysis {

// Perf's Children, Overhead (or Self), Samples and Period. The last two are of self cost.
enum class Measure : uint8_t { TotalShare, SelfShare, Samples, Period };

// For a share, its numerator.
inline uint64_t amount(const Cost& cost, Measure measure) {
  if (measure == Measure::TotalShare) return cost.total.period;
  return measure == Measure::Samples ? cost.self.samples : cost.self.period;
}

using Field = std::variant<Measure, Key>;

enum class EventLayout : uint8_t {
  AsRecorded,  // The events of a group share a table.
  Together,    // The same, but if the recording has no groups, all events share one.
  Apart,
};

struct ReportQuery {
  Grouping grouping;                // Without Key::Event.
  std::optional<StackView> totals;  // See aggregate().
  // Measures rank from the largest down, and keys from the first up. Ties go by the grouping.
  std::vector<Field> order{Measure::TotalShare, Measure::SelfShare};
  bool callers_first = false;  // Among equal totals, in place of the larger self cost.
  // Each key makes a level, and its rows are followed by their parts. Not with totals.
  bool is_hierarchy = false;
  EventLayout layout = EventLayout::AsRecorded;
  bool is_relative = false;  // 100% is what the filter selects, rather than its scope.

  // Rows to leave out.
  double min_percent = 0;
  bool hides_unnamed = false;
  std::string name_part;  // The function's name must contain it.
};

struct ReportEvent {
  EventId id;
  Weight whole;  // 100%.
};

// What the branch keys say, beside the target's Code.
struct BranchTraits {
  Code from;
  LocationId from_address = LocationId::none();
  LocationId to_address = LocationId::none();
  std::optional<bool> mispredicted;
  uint16_t cycles = 0;  // 0 if unknown.
  bool aborted = false;
  bool in_transaction = false;
};

struct ReportRow {
  Context context;  // With the table's first event.
  Code code;
  uint32_t first_cost = 0;
  uint32_t height = 0;
  uint32_t level = 0;  // In a hierarchy, the index of the last key that describes it.
  const BranchTraits* branch = nullptr;  // In a table of branches.
};

struct ReportTable {
  std::vector<ReportEvent> events;
  Column<ReportRow> rows;
  Column<Cost> costs;
  std::unique_ptr<std::deque<BranchTraits>> branches;  // What the rows point at.

  // One for each event.
  std::span<const Cost> costs_of(const ReportRow& row) const {
    return std::span(costs).subspan(row.first_cost, events.size());
  }
};

// Events without samples in scope have no table. Those of a hybrid CPU come largest first.
std::vector<ReportTable> report_tables(const Selection& selection, const ReportQuery& query);

class RowOrder;

// For tables that are filled in another way: whether the query leaves out the rows of some code,
bool is_hidden(const Profile& profile, const ReportQuery& query, const Code& code);
// and the step that nests the rows, drops the light ones and puts the rest in order.
void arrange_rows(ReportTable& table, const RowOrder& order, const ReportQuery& query);

}  // namespace hotline::analysis
