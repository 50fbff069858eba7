// Which events stand side by side, and the rows that they then share.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/report/tables.h"

namespace hotline::analysis {

inline bool share_a_table(const Profile& profile, EventLayout layout, EventId one, EventId other) {
  if (one == other) return true;
  if (layout == EventLayout::Apart) return false;
  const auto is_grouped = [](const Event& event) { return event.group_leader.valid(); };
  if (std::ranges::none_of(profile.events, is_grouped)) return layout == EventLayout::Together;
  const EventId leader = profile.events[one].group_leader;
  return leader.valid() && leader == profile.events[other].group_leader;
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
