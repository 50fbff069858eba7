#include "analysis/report/tables.h"

#include <algorithm>

#include "analysis/event_sets.h"
#include "analysis/report/event_layout.h"
#include "analysis/report/row_order.h"

namespace hotline::analysis {
namespace {

std::vector<ReportTable> empty_tables(const Selection& selection, const ReportQuery& query) {
  const Profile& profile = selection.profile();
  const auto weights = weigh_events(selection);
  const auto keys = table_keys(profile, query.layout);
  absl::flat_hash_map<uint32_t, size_t> table_of_key;
  std::vector<ReportTable> tables;
  for (const EventSet& set : event_sets(profile, weights)) {
    for (const EventId event : set.events) {
      const auto [table, is_new] = table_of_key.try_emplace(keys[event].value, tables.size());
      if (is_new) tables.emplace_back();
      const EventWeight& weight = weights[event];
      tables[table->second].events.push_back(
          {event, query.is_relative ? weight.selected : weight.in_scope});
    }
  }
  return tables;
}

void fill(std::vector<ReportTable>& tables, const Selection& selection, const ReportQuery& query) {
  const Grouping grouping = query.grouping.with(Key::Event);
  struct Place {
    ReportTable* table;
    size_t column;
  };
  Table<EventId, Place> places(selection.profile().events.size());
  for (ReportTable& table : tables) {
    for (size_t i = 0; i < table.events.size(); ++i) places[table.events[i].id] = {&table, i};
  }
  SharedRows rows;
  for (const Row& row : aggregate(selection, grouping, query.totals)) {
    if (is_hidden(selection.profile(), query, row.code)) continue;
    const auto [table, column] = places[row.context.event];
    rows.add(row, *table, column);
  }
}

bool is_too_light(const ReportTable& table, const ReportRow& row, double min_percent) {
  const std::span<const Cost> costs = table.costs_of(row);
  for (size_t i = 0; i < costs.size(); ++i) {
    if (percent(costs[i].total.period, table.events[i].whole.period) >= min_percent) return false;
  }
  return true;
}

// Appends a row for each value of one key among `parts`, each followed by the levels below it.
void add_level(std::span<ReportRow> parts, uint32_t level, const RowOrder& order,
               const ReportQuery& query, ReportTable& table) {
  const Key key = query.grouping.keys[level];
  const auto before = [&](const ReportRow& a, const ReportRow& b) {
    return order.rank(key, a) < order.rank(key, b);
  };
  std::ranges::stable_sort(parts, before);
  std::vector<ReportRow> sums;
  for (const ReportRow& part : parts) {
    if (sums.empty() || before(sums.back(), part)) {
      sums.push_back({part.context, part.code, static_cast<uint32_t>(table.costs.size()), 0, level,
                      part.branch});
      table.costs.resize(table.costs.size() + table.events.size());
    }
    for (size_t i = 0; i < table.events.size(); ++i) {
      table.costs[sums.back().first_cost + i] += table.costs[part.first_cost + i];
    }
  }
  order.sort(sums, table);
  for (const ReportRow& sum : sums) {
    if (is_too_light(table, sum, query.min_percent)) continue;
    table.rows.push_back(sum);
    if (level + 1 == query.grouping.keys.size()) continue;
    add_level(std::ranges::equal_range(parts, sum, before), level + 1, order, query, table);
  }
}

}  // namespace

bool is_hidden(const Profile& profile, const ReportQuery& query, const Code& code) {
  if (!code.function.valid() || (!query.hides_unnamed && query.name_part.empty())) return false;
  const Function& function = profile.functions[code.function];
  return (query.hides_unnamed && function.kind == FunctionKind::Unknown) ||
         function.name.find(query.name_part) == std::string::npos;
}

void arrange_rows(ReportTable& table, const RowOrder& order, const ReportQuery& query) {
  if (query.is_hierarchy) {
    Column<ReportRow> parts = std::move(table.rows);
    return add_level(parts, 0, order, query, table);
  }
  const auto light = std::ranges::remove_if(table.rows, [&](const ReportRow& row) {
    return is_too_light(table, row, query.min_percent);
  });
  table.rows.resize(table.rows.size() - light.size());
  order.sort(table.rows, table);
}

std::vector<ReportTable> report_tables(const Selection& selection, const ReportQuery& query) {
  std::vector<ReportTable> tables = empty_tables(selection, query);
  fill(tables, selection, query);
  const RowOrder order(selection.profile(), query);
  for (ReportTable& table : tables) arrange_rows(table, order, query);
  return tables;
}

}  // namespace hotline::analysis
