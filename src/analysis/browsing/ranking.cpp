#include "analysis/browsing/ranking.h"

#include <algorithm>

#include "analysis/branches/tables.h"
#include "analysis/report/event_layout.h"
#include "analysis/report/row_order.h"

namespace hotline::analysis {
namespace {

std::vector<Key> find_constant_keys(const ReportQuery& query, const ReportTable& table) {
  std::vector<Key> keys;
  if (table.rows.empty() || query.is_hierarchy || !asks_about(query.grouping, Key::Function)) {
    return keys;
  }
  const auto check = [&](Key key, auto part) {
    if (query.grouping.has(key) &&
        std::ranges::adjacent_find(table.rows, std::not_equal_to(), part) == table.rows.end()) {
      keys.push_back(key);
    }
  };
  check(Key::Comm, [](const ReportRow& row) { return row.context.thread; });
  check(Key::Module, [](const ReportRow& row) { return row.code.module; });
  check(Key::FromModule, [](const ReportRow& row) { return row.branch->from.module; });
  return keys;
}

// A sum has the code of its first part, which says more than its own keys do.
void forget_finer_code(const Grouping& grouping, Code& code) {
  if (grouping.needs_source() || grouping.has(Key::Function)) return;
  code = {.module = grouping.has(Key::Module) ? code.module : ModuleId::none()};
}

void arrange(Ranking& ranking, const Profile& profile, const ReportQuery& query) {
  ReportTable& table = ranking.table;
  arrange_rows(table, RowOrder(profile, query), query);
  ranking.identities.reserve(table.rows.size());
  Grouping grouping = query.grouping;
  for (ReportRow& row : table.rows) {
    if (query.is_hierarchy) {
      grouping = down_to(query.grouping, row.level);
      forget_finer_code(grouping, row.code);
    }
    ranking.identities.push_back(identity_of(profile, grouping, row));
  }
  ranking.constant_keys = find_constant_keys(query, table);
}

// Returns the weight that is selected.
Weight add_column(const Selection& selection, const ReportQuery& query, ReportTable& table) {
  ReportEvent event{EventId::at(0)};
  Weight selected;
  const auto weights = weigh_events(selection);
  for (const EventId id : weights.ids()) {
    if (weights[id].in_scope.samples > 0) event.id = id;
    event.whole += query.is_relative ? weights[id].selected : weights[id].in_scope;
    selected += weights[id].selected;
  }
  table.events.push_back(event);
  return selected;
}

}  // namespace

Ranking rank_rows(std::span<const Selection> selections, const ReportQuery& query) {
  const Profile& profile = selections.front().profile();
  Ranking ranking;
  ReportTable& table = ranking.table;
  ranking.selected = add_column(selections.front(), query, table);
  for (const Selection& other : selections.subspan(1)) add_column(other, query, table);
  SharedRows rows;
  for (size_t column = 0; column < selections.size(); ++column) {
    for (const Row& row : aggregate(selections[column], query.grouping, query.totals)) {
      if (!is_hidden(profile, query, row.code)) rows.add(row, table, column);
    }
  }
  arrange(ranking, profile, query);
  return ranking;
}

Ranking rank_branches(const Selection& selection, const ReportQuery& query) {
  ReportTable samples;
  const Weight selected = add_column(selection, query, samples);
  Ranking ranking{count_branches(selection, query, samples.events.front().id), {}, selected};
  arrange(ranking, selection.profile(), query);
  return ranking;
}

Grouping down_to(Grouping grouping, uint32_t level) {
  grouping.keys.resize(level + 1);
  return grouping;
}

}  // namespace hotline::analysis
