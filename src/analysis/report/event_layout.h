// Which events stand side by side, and the rows that they then share.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/report/tables.h"

namespace hotline::analysis {

// Events with equal results share a table.
inline Table<EventId, EventId> table_keys(const Profile& profile, EventLayout layout) {
  const bool has_groups = std::ranges::any_of(
      profile.events, [](const Event& event) { return event.group_leader.valid(); });
  Table<EventId, EventId> keys;
  for (const EventId event : profile.events.ids()) {
    const EventId leader = profile.events[event].group_leader;
    if (layout == EventLayout::Together && !has_groups) {
      keys.add(EventId::at(0));
    } else {
      keys.add(layout != EventLayout::Apart && leader.valid() ? leader : event);
    }
  }
  return keys;
}

class SharedRows {
 public:
  // Enters the cost of one of the table's events.
  void add(Row row, ReportTable& table, size_t column) {
    row.context.event = table.events.front().id;
    size_t index = table.rows.size();
    if (table.events.size() > 1) {
      index = indexes_.try_emplace({row.context, row.code}, index).first->second;
    }
    if (index == table.rows.size()) {
      table.rows.push_back(
          {row.context, row.code, static_cast<uint32_t>(table.costs.size()), row.height});
      table.costs.resize(table.costs.size() + table.events.size());
    }
    table.costs[table.rows[index].first_cost + column] = row.cost;
  }

 private:
  absl::flat_hash_map<std::pair<Context, Code>, size_t> indexes_;
};

}  // namespace hotline::analysis
