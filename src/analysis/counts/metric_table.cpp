#include "analysis/counts/metric_table.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "events/generic_events.h"

namespace hotline::analysis {
namespace {

using events::EventSpec;
using Kind = MetricCell::Input::Kind;

constexpr std::string_view kDuration = "duration_time";
constexpr double kSecondsPerNano = 1e-9;

// A ratio of counts is sound only if both watch the same code on the same kind of core.
bool watch_the_same(const perf_event_attr& a, const perf_event_attr& b) {
  return a.exclude_user == b.exclude_user && a.exclude_kernel == b.exclude_kernel &&
         a.exclude_host == b.exclude_host && a.exclude_idle == b.exclude_idle &&
         a.config >> PERF_PMU_TYPE_SHIFT == b.config >> PERF_PMU_TYPE_SHIFT;
}

// The event that `name` means in a metric derived from `anchor`: one of its group if there is one.
std::optional<uint32_t> find_partner(const std::vector<ShownEvent>& shown,
                                     std::span<const uint32_t> candidates, uint32_t anchor,
                                     std::string_view name) {
  if (name == "this") return anchor;
  const events::Counter& own = *shown[anchor].counter;
  std::optional<uint32_t> found;
  for (const uint32_t index : candidates) {
    const EventSpec& other = shown[index].counter->event;
    const bool fits = name == "clock" ? events::is_clock(other.attr)
                                      : watch_the_same(own.event.attr, other.attr) &&
                                            events::generic_name(other.attr) == name;
    if (fits && other.leader && other.leader == own.event.leader) return index;
    if (fits && !found) found = index;
  }
  return found;
}

bool is_named(const EventSpec& event, std::string_view name) {
  if (events::same_name(event.typed, name)) return true;
  const auto generic = events::find_generic_event(name);
  return generic && generic->tool == events::Tool::None && !event.levels_given &&
         event.attr.exclude_user == 0 && events::generic_name(event.attr) == generic->name;
}

// All that one name expanded to.
std::vector<uint32_t> find_family(const std::vector<ShownEvent>& shown,
                                  std::span<const uint32_t> candidates, std::string_view name,
                                  size_t first_event) {
  std::vector<uint32_t> family;
  for (const uint32_t index : candidates) {
    const EventSpec& event = shown[index].counter->event;
    if (family.empty() ? event.first_of_name >= first_event && is_named(event, name)
                       : event.first_of_name == shown[family[0]].counter->event.first_of_name) {
      family.push_back(index);
    }
  }
  return family;
}

std::optional<double> value_of(const MetricCell::Input& input, const CountTable& counts,
                               const Figures& figures) {
  if (input.kind == Kind::Seconds) return static_cast<double>(figures.duration) * kSecondsPerNano;
  std::optional<double> total;
  for (const uint32_t index : input.rows) {
    const CountRow& row = counts.rows()[index];
    const RowFigure& figure = figures.rows[index];
    if (input.kind == Kind::SourceCount) {
      total = total.value_or(0) + static_cast<double>(row.sites.size()) / row.cpu_count;
    } else if (figure.count) {
      total = total.value_or(0) + *figure.count * input.factor;
    } else if (figure.enabled > 0 ||
               counts.events()[row.event].availability != events::Availability::Available) {
      return std::nullopt;  // Unlike a kind of core on which the task never ran, this is a gap.
    }
  }
  return total;
}

}  // namespace

MetricTable::MetricTable(const CountTable& counts, std::span<const events::ChosenMetric> chosen)
    : counts_(counts), rows_of_event_(counts.events().size()), cells_of_row_(counts.rows().size()) {
  for (uint32_t row = 0; row < counts.rows().size(); ++row) {
    rows_of_event_[counts.rows()[row].event].push_back(row);
  }
  for (uint32_t event = 0; event < counts.events().size(); ++event) {
    events_of_cgroup_[counts.events()[event].counter->cgroup].push_back(event);
  }
  std::vector<bool> used(counts.events().size());
  for (const events::ChosenMetric& metric : chosen) add_chosen(metric, used);
  for (uint32_t event = 0; event < used.size(); ++event) {
    if (used[event]) continue;
    for (const DerivedMetric& metric : derived_metrics_of(counts.events()[event].counter->event)) {
      add_derived(event, metric);
    }
  }
  make_headings_distinct();
}

void MetricTable::add_chosen(const events::ChosenMetric& metric, std::vector<bool>& used) {
  const events::MetricDefinition& definition = metric.definition;
  std::string name =
      definition.unit.empty() ? definition.name : definition.unit + "  " + definition.name;
  if (definition.pmu.starts_with("cpu_")) name += fmt::format(" [{}]", definition.pmu);
  columns_.push_back({name, name, MetricStyle::Chosen, metric.formula, definition.scale});
  column_events_.push_back(0);
  bool placed = false;
  for (const auto& [cgroup, candidates] : events_of_cgroup_) {
    Sources sources;
    std::vector<uint32_t> anchors;
    bool whole = true;
    for (const std::string& event : metric.events) {
      sources.push_back(find_family(counts_.events(), candidates, event, metric.first_event));
      if (event == kDuration) continue;
      whole = whole && !sources.back().empty();
      if (anchors.empty()) anchors = sources.back();
      for (const uint32_t source : sources.back()) used[source] = true;
    }
    if (anchors.empty())
      anchors = find_family(counts_.events(), candidates, kDuration, metric.first_event);
    if (anchors.empty()) anchors = {candidates[0]};
    if (!whole) continue;
    add_cells(columns_.size() - 1, anchors, sources, definition.takes_units);
    placed = true;
  }
  if (!placed) fail("the events of the metric '{}' were not all counted", definition.name);
}

void MetricTable::add_derived(uint32_t event, const DerivedMetric& metric) {
  const ShownEvent& anchor = counts_.events()[event];
  formula::Metric formula(metric.expression);
  Sources sources;
  for (const formula::MetricInput& input : formula.inputs()) {
    sources.emplace_back();
    if (input.event == kDuration) continue;
    const auto partner = find_partner(counts_.events(), events_of_cgroup_[anchor.counter->cgroup],
                                      event, input.event);
    if (!partner && metric.is_extra) return;
    if (partner) sources.back().push_back(*partner);
  }
  // The same event in another cgroup shares the column.
  uint32_t column = 0;
  for (; column < columns_.size(); ++column) {
    const ShownEvent& other = counts_.events()[column_events_[column]];
    if (columns_[column].name == metric.name && other.name == anchor.name &&
        other.counter->event.first_of_name == anchor.counter->event.first_of_name) {
      break;
    }
  }
  if (column == columns_.size()) {
    const std::string name(metric.name);
    const bool needs_subject = metric.style == MetricStyle::Rate || name.starts_with("of ");
    const std::string heading =
        !needs_subject ? name : anchor.name + (name[0] == '/' ? "" : " ") + name;
    columns_.push_back({name, heading, metric.style, std::move(formula)});
    column_events_.push_back(event);
  }
  add_cells(column, {event}, sources, false);
}

void MetricTable::add_cells(uint32_t column, const std::vector<uint32_t>& anchors,
                            const Sources& sources, bool takes_units) {
  const auto aggregate_of = [this](uint32_t row) { return counts_.rows()[row].aggregate; };
  std::map<uint32_t, uint32_t> anchor_rows;
  for (const uint32_t event : anchors) {
    for (const uint32_t row : rows_of_event_[event])
      anchor_rows.try_emplace(aggregate_of(row), row);
  }
  const std::vector<formula::MetricInput>& wanted = columns_[column].formula.inputs();
  for (const auto& [aggregate, row] : anchor_rows) {
    cells_of_row_[row].push_back(cells_.size());
    MetricCell& cell = cells_.emplace_back(MetricCell{column, row, {}});
    for (size_t i = 0; i < wanted.size(); ++i) {
      MetricCell::Input& input = cell.inputs.emplace_back();
      if (wanted[i].event == kDuration) input.kind = Kind::Seconds;
      if (wanted[i].is_source_count) input.kind = Kind::SourceCount;
      for (const uint32_t source : sources[i]) {
        const EventSpec& event = counts_.events()[source].counter->event;
        input.factor = event.tool != events::Tool::None ? kSecondsPerNano
                       : takes_units                    ? event.scale
                                                        : 1;
        for (const uint32_t found :
             std::ranges::equal_range(rows_of_event_[source], aggregate, {}, aggregate_of)) {
          input.rows.push_back(found);
        }
      }
    }
  }
}

void MetricTable::make_headings_distinct() {
  std::map<std::string, size_t> uses;
  for (const MetricColumn& column : columns_) ++uses[column.heading];
  std::map<std::string, size_t> seen;
  for (size_t i = 0; i < columns_.size(); ++i) {
    std::string& heading = columns_[i].heading;
    if (uses[heading] > 1)
      heading += fmt::format(" ({})", counts_.events()[column_events_[i]].name);
    if (const size_t nth = ++seen[heading]; nth > 1) heading += fmt::format(" #{}", nth);
  }
}

std::vector<MetricLine> MetricTable::lines() const {
  std::map<std::string_view, size_t> cgroup_order;
  std::map<std::pair<uint32_t, size_t>, MetricLine> by_place;
  for (uint32_t index = 0; index < counts_.rows().size(); ++index) {
    const CountRow& row = counts_.rows()[index];
    const std::string& cgroup = counts_.events()[row.event].counter->cgroup;
    const size_t order = cgroup_order.try_emplace(cgroup, cgroup_order.size()).first->second;
    MetricLine& line = by_place[{row.aggregate, order}];
    line.rows.push_back(index);
    line.cells.resize(columns_.size());
    for (const uint32_t cell : cells_of_row_[index]) line.cells[cells_[cell].column] = cell;
  }
  std::vector<MetricLine> lines;
  lines.reserve(by_place.size());
  for (auto& [place, line] : by_place) lines.push_back(std::move(line));
  return lines;
}

void MetricTable::complete(Figures& figures) const {
  counts_.put_in_order(figures);
  figures.metrics.clear();
  figures.metrics.reserve(cells_.size());
  std::vector<std::optional<double>> values;
  for (const MetricCell& cell : cells_) {
    values.clear();
    for (const MetricCell::Input& input : cell.inputs)
      values.push_back(value_of(input, counts_, figures));
    const MetricColumn& column = columns_[cell.column];
    const std::optional<double> result = column.formula.evaluate(values);
    figures.metrics.push_back(result ? std::optional(*result * column.scale) : std::nullopt);
  }
}

}  // namespace hotline::analysis
