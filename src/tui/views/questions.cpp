#include "tui/views/questions.h"

#include "analysis/annotation/choice.h"

namespace hotline::tui {

using analysis::Measure;

analysis::Grouping RowsQuestion::grouping() const {
  analysis::Grouping chosen = settings->query.grouping;
  chosen.keys = keys;
  return chosen;
}

RankedRows RowsQuestion::answer() const {
  analysis::ReportQuery query = settings->query;
  if (ranks_by_total) {
    query.order = {Measure::TotalShare, Measure::SelfShare};
  } else if (query.order.empty() || keys != query.grouping.keys) {
    query.order = {Measure::SelfShare, Measure::TotalShare};
  }
  query.grouping = grouping();
  query.totals = has_totals ? std::optional(settings->view) : std::nullopt;
  query.callers_first = ranks_by_total;
  query.is_relative = is_relative;
  return {analysis::rank_rows(selection(), query), *this};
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
