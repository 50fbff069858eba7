#include "analysis/counts/count_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace hotline::analysis {
namespace {

using events::Count;
using events::Counter;
using events::CounterSet;
using events::Site;

// The sites of each event in each aggregate.
using SitesByAggregate = std::map<AggregateId, std::map<uint32_t, std::vector<uint32_t>>>;

bool is_on_one_kind_of_core(const events::EventSpec& event) {
  return event.cpus && !event.is_uncore;
}

std::string label_in(const CounterSet& set, const AggregateId& id) {
  if (id.mode != AggregationMode::Thread) return label_of(id);
  if (!id.task) return "system";
  return fmt::format("{}-{}", set.tasks[*id.task].name, set.tasks[*id.task].tid);
}

uint32_t distinct_cpus(const CounterSet& set, const std::vector<uint32_t>& sites) {
  std::vector<int32_t> cpus;
  cpus.reserve(sites.size());
  for (const uint32_t site : sites) cpus.push_back(set.sites[site].cpu);
  std::ranges::sort(cpus);
  return std::ranges::unique(cpus).begin() - cpus.begin();
}

// Gives each CPU of a core the sites of the whole core.
SitesByAggregate spread_over_threads(const CounterSet& set, const SitesByAggregate& by_core) {
  SitesByAggregate spread;
  for (const auto& [id, by_event] : by_core) {
    for (const auto& [event, sites] : by_event) {
      for (const uint32_t site : sites) {
        spread[{.mode = AggregationMode::Cpu, .cpu = set.sites[site].cpu}][event] = sites;
      }
    }
  }
  return spread;
}

// A task's counter is enabled all the time, yet can run only on its own kind of core. Only the time
// in which none of the kinds ran was lost to multiplexing.
void share_enabled_time(const std::vector<uint32_t>& siblings, std::vector<Count>& counts) {
  double running = 0;
  for (const uint32_t site : siblings) running += static_cast<double>(counts[site].running);
  if (running == 0) return;
  for (const uint32_t site : siblings) {
    Count& count = counts[site];
    const double factor = std::max(1.0, static_cast<double>(count.enabled) / running);
    count.enabled = std::llround(static_cast<double>(count.running) * factor);
  }
}

}  // namespace

CountTable::CountTable(const CounterSet& set, const CountOptions& options)
    : set_(set), options_(options) {
  make_rows(merge_counters());
  find_sibling_sites();
}

bool CountTable::has_cgroups() const {
  return std::ranges::any_of(set_.counters, [](const Counter& c) { return !c.cgroup.empty(); });
}

std::vector<uint32_t> CountTable::merge_counters() {
  std::vector<uint32_t> event_of_counter;
  std::map<std::tuple<size_t, std::string_view, std::string>, uint32_t> known;
  for (const Counter& counter : set_.counters) {
    const events::EventSpec& event = counter.event;
    std::string name = event.name;
    if (options_.merge_cores && is_on_one_kind_of_core(event)) name = event.typed;
    if (!options_.merge_boxes && event.is_uncore && !name.starts_with(event.pmu + "/")) {
      name += fmt::format(" [{}]", event.pmu);
    }
    const auto [entry, is_new] =
        known.try_emplace({event.first_of_name, counter.cgroup, name}, events_.size());
    if (is_new) events_.push_back({std::move(name), &counter});
    // A sum with a part missing would pass for the whole.
    if (counter.availability != events::Availability::Available) {
      events_[entry->second].availability = counter.availability;
    }
    event_of_counter.push_back(entry->second);
  }
  return event_of_counter;
}

void CountTable::make_rows(const std::vector<uint32_t>& event_of_counter) {
  using enum AggregationMode;
  SitesByAggregate all;
  SitesByAggregate by_core;
  for (size_t index = 0; index < set_.counters.size(); ++index) {
    const Counter& counter = set_.counters[index];
    const bool per_core = counter.event.per_core && mode() == Cpu;
    for (size_t site = counter.first_site; site < counter.first_site + counter.site_count; ++site) {
      const Site& where = set_.sites[site];
      AggregateId id = aggregate_of_cpu(per_core ? Aggregation{Core} : options_.aggregation,
                                        set_.places, where.cpu);
      if (mode() == Thread && where.task >= 0) id.task = where.task;
      (per_core ? by_core : all)[id][event_of_counter[index]].push_back(site);
    }
  }
  if (options_.per_core_on_each_thread) by_core = spread_over_threads(set_, by_core);
  for (auto& [id, by_event] : by_core) all[id].merge(by_event);

  for (auto& [id, by_event] : all) {
    for (auto& [event, sites] : by_event) {
      const uint32_t cpus = distinct_cpus(set_, sites);
      rows_.push_back({static_cast<uint32_t>(aggregates_.size()), event, cpus, std::move(sites)});
    }
    aggregates_.push_back({id, label_in(set_, id)});
  }
  if (mode() == Cpu || mode() == Thread) std::ranges::stable_sort(rows_, {}, &CountRow::event);
}

void CountTable::find_sibling_sites() {
  std::map<std::pair<size_t, int32_t>, std::vector<uint32_t>> by_name_and_task;
  for (const Counter& counter : set_.counters) {
    if (!is_on_one_kind_of_core(counter.event)) continue;
    for (size_t site = counter.first_site; site < counter.first_site + counter.site_count; ++site) {
      const int32_t task = set_.sites[site].task;
      if (task >= 0) by_name_and_task[{counter.event.first_of_name, task}].push_back(site);
    }
  }
  for (auto& [key, sites] : by_name_and_task) {
    if (sites.size() > 1) sibling_sites_.push_back(std::move(sites));
  }
}

Figures CountTable::sum(events::Round round) const {
  for (const auto& siblings : sibling_sites_) share_enabled_time(siblings, round.counts);
  Figures figures{.time = round.time, .duration = round.duration};
  figures.rows.resize(rows_.size());
  for (size_t index = 0; index < rows_.size(); ++index) {
    const ShownEvent& event = events_[rows_[index].event];
    if (event.availability != events::Availability::Available) continue;
    RowFigure& figure = figures.rows[index];
    const bool scales = options_.scale && !event.counter->event.snapshot;
    double total = 0;
    for (const uint32_t site : rows_[index].sites) {
      const Count& count = round.counts[site];
      figure.enabled += std::max(count.enabled, count.running);
      figure.running += count.running;
      const auto value = static_cast<double>(count.value);
      total += scales && count.running > 0 && count.running < count.enabled
                   ? std::round(value * static_cast<double>(count.enabled) /
                                static_cast<double>(count.running))
                   : value;
    }
    // For a cgroup, the kernel may give a count without any time.
    if (figure.running > 0 || total > 0) figure.count = total;
  }
  return figures;
}

void CountTable::put_in_order(Figures& figures) const {
  figures.order.clear();
  figures.order.reserve(rows_.size());
  const auto has_count = [&](uint32_t row) { return figures.rows[row].count.value_or(0) != 0; };
  std::vector<bool> is_active(aggregates_.size());
  for (uint32_t row = 0; row < rows_.size(); ++row) {
    if (has_count(row)) is_active[rows_[row].aggregate] = true;
  }
  const auto is_missing = [](const ShownEvent& event) {
    return event.availability != events::Availability::Available;
  };
  const bool has_only_gaps = std::ranges::all_of(events_, is_missing);
  for (uint32_t row = 0; row < rows_.size(); ++row) {
    // A missing event must not bring back the threads that did nothing.
    const bool shows_gap =
        has_only_gaps || (is_missing(events_[rows_[row].event]) && is_active[rows_[row].aggregate]);
    if (!options_.hide_zeros || has_count(row) || shows_gap) figures.order.push_back(row);
  }
  if (mode() != AggregationMode::Thread) return;
  std::ranges::stable_sort(figures.order, {}, [&](uint32_t row) {
    return std::pair(rows_[row].event, -figures.rows[row].count.value_or(-1));
  });
}

}  // namespace hotline::analysis
