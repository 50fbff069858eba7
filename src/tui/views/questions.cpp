#include "tui/views/questions.h"

#include "analysis/annotation/choice.h"

namespace hotline::tui {

using analysis::Measure;

analysis::Grouping RowsQuestion::grouping() const {
  analysis::Grouping chosen = settings->query.grouping;
  chosen.keys = rows.keys;
  return chosen;
}

RankedRows RowsQuestion::answer() const {
  analysis::ReportQuery query = settings->query;
  if (ranks_by_total) {
    query.order = {Measure::TotalShare, Measure::SelfShare};
  } else if (query.order.empty() || rows.keys != query.grouping.keys) {
    query.order = {Measure::SelfShare, Measure::TotalShare};
  }
  query.grouping = grouping();
  query.totals = has_totals ? std::optional(settings->view) : std::nullopt;
  query.callers_first = ranks_by_total;
  query.is_relative = is_relative;
  query.is_hierarchy = is_nested;
  if (rows.counts_branches) return {analysis::rank_branches(selection(), query), *this};
  std::vector<analysis::Selection> selections{selection()};
  analysis::Filter other = filter;
  for (const size_t event : events | std::views::drop(1)) {
    other.events = snapshot->events[event].events;
    selections.emplace_back(profile(), other);
  }
  return {analysis::rank_rows(selections, query), *this};
}

analysis::Grouping RankedRows::grouping_of(uint32_t row) const {
  const analysis::Grouping all = question.grouping();
  return question.is_nested ? analysis::down_to(all, table.rows[row].level) : all;
}

std::optional<ThreadId> TaskQuestion::answer() const {
  return analysis::heaviest_task(profile(), filter, ranking->grouping_of(row),
                                 ranking->table.rows[row], key);
}

Tree TreeQuestion::answer() const {
  constexpr double kLeastPercent = 0.2;  // A cell of the widest terminal.
  const analysis::Selection chosen = selection();
  std::vector<FunctionId> functions;
  functions.reserve(path.size());
  for (const analysis::Identity step : path)
    functions.push_back(analysis::find_function(profile(), step));
  Tree tree{from.valid()
                ? call_tree(chosen, direction, {.min_period = min_period}, settings->view, from)
                : tree_through(chosen, direction, settings->view, functions, kLeastPercent),
            *this};
  for (const analysis::EventWeight& event : weigh_events(chosen)) {
    tree.in_scope += event.in_scope;
    tree.selected += event.selected;
  }
  return tree;
}

Listing ListingQuestion::answer() const {
  const FunctionId id = analysis::find_function(profile(), function);
  if (!id.valid()) return {{.problem = "it has no samples any more"}, *this};
  if (!analysis::is_of_one_build(profile(), id)) {
    return {{.problem = "the recordings may differ in its code; annotate one of them"}, *this};
  }
  analysis::AnnotationOptions options = settings->annotation;
  options.only = {id};
  const analysis::Selection chosen = selection();
  auto listings = analysis::events_by_listing(chosen, true);
  if (listings.empty()) return {{.problem = "no sample lies in the selected time"}, *this};
  const auto annotator = std::make_shared<const analysis::Annotator>(
      chosen, std::move(listings.front()), *snapshot->binaries, std::move(options));
  return {annotator->annotate(id), *this, annotator};
}

analysis::Loads LoadQuestion::answer() const {
  return loads_over_time(selection(), snapshot->events[event], most_steps);
}

}  // namespace hotline::tui
