#include "analysis/diff/comparison.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/aggregate.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

struct RunSums {
  Tally whole;
  std::vector<Row> rows;
  std::vector<Tally> self;  // For each row.
  std::vector<Tally> total;
};

// The aggregator sums the squares of the periods in the same pass, in place of the numbers of
// samples, and scaled to fit its integers.
RunSums sum_run(Selection selection, const Grouping& grouping, std::optional<StackView> totals) {
  RunSums sums;
  const Column<uint64_t>& periods = selection.profile().samples.period;
  for (size_t row = 0; row < periods.size(); ++row) {
    const auto period = static_cast<double>(periods[row]);
    if (selection.in_scope(row)) sums.whole += {period, period * period};
  }
  const double scale = std::max(1.0, sums.whole.squares / 0x1p62);
  Column<uint64_t> squares(periods.size());
  parallel_ranges(periods.size(), size_t{1} << 18, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const auto period = static_cast<double>(periods[row]);
      if (selection.contains(row)) squares[row] = std::ceil(period * period / scale);
    }
  });
  selection.count_as(squares);
  sums.rows = aggregate(selection, grouping, totals);
  const auto tally_of = [&](Weight weight) {
    return Tally{static_cast<double>(weight.period), static_cast<double>(weight.samples) * scale};
  };
  for (const Row& row : sums.rows) {
    sums.self.push_back(tally_of(row.cost.self));
    sums.total.push_back(tally_of(row.cost.total));
  }
  return sums;
}

RowLabel label_of(const Profile& profile, const Row& row, const Grouping& grouping,
                  const Matching& matching, const Matching::Places& places) {
  RowLabel label{.cpu = row.context.known_cpu(), .line = row.code.line};
  if (grouping.has(Key::Comm)) label.comm = profile.threads[row.context.thread].name;
  if (grouping.has(Key::Thread)) label.tid = profile.threads[row.context.thread].tid;
  if (grouping.has(Key::Module))
    label.module = matching.modules[places.modules[row.code.module]].name;
  if (row.code.function.valid()) {
    label.function = matching.functions[places.functions[row.code.function]].name;
  }
  if (row.code.file.valid()) label.file = profile.source_files[row.code.file];
  return label;
}

// The tallies of every row in every run.
class Grid {
 public:
  explicit Grid(size_t runs) : runs_(runs) {}

  void add(size_t row, size_t run, const Tally& tally) {
    cells_.resize(std::max(cells_.size(), (row + 1) * runs_));
    cells_[row * runs_ + run] += tally;
    cost_ += tally.cost;
  }

  // A row's share of the risk is its share of the cost, both sides together.
  Change change(size_t row, Estimator& estimator) const {
    const std::span<const Tally> runs = std::span(cells_).subspan(row * runs_, runs_);
    double cost = 0;
    for (const Tally& run : runs) cost += run.cost;
    return cost == 0 ? Change{} : estimator.of_cost(runs, cost / cost_);
  }

 private:
  size_t runs_;
  std::vector<Tally> cells_;
  double cost_ = 0;
};

void compare_rows(const Runs& runs, std::span<const RunSums> sums, const Grouping& grouping,
                  Estimator& estimator, Comparison& result) {
  using Identity = std::tuple<std::string_view, int32_t, uint32_t, std::string_view,
                              std::string_view, std::string_view, uint32_t>;
  absl::flat_hash_map<Identity, uint32_t> numbers(sums[0].rows.size());
  Grid self(runs.size());
  Grid total(runs.size());
  Grid whole(runs.size());
  whole.add(0, 0, {});
  for (size_t run = 0; run < runs.size(); ++run) {
    for (size_t row = 0; row < sums[run].rows.size(); ++row) {
      const RowLabel label = label_of(runs.profiles[run], sums[run].rows[row], grouping,
                                      result.matching, result.matching.places[run]);
      const auto [known, is_new] =
          numbers.try_emplace({label.comm, label.tid.value_or(0), label.cpu.value_or(kUnknownCpu),
                               label.module, label.function, label.file, label.line},
                              result.rows.size());
      if (is_new) result.rows.push_back({label});
      self.add(known->second, run, sums[run].self[row]);
      total.add(known->second, run, sums[run].total[row]);
      whole.add(0, run, sums[run].self[row]);
    }
  }
  result.whole = whole.change(0, estimator);
  for (size_t row = 0; row < result.rows.size(); ++row) {
    result.rows[row].self = self.change(row, estimator);
    result.rows[row].total = total.change(row, estimator);
  }
}

// Significant changes come first, and larger ones before smaller.
std::tuple<bool, double, double> rank(const Change& change, ChangeOrder order) {
  const double size = std::abs(change.change());
  if (order == ChangeOrder::Size) return {change.is_significant(), size, change.change()};
  if (order == ChangeOrder::Rise) return {change.is_significant(), change.change(), 0};
  const double if_new = change.after > 0 ? std::numeric_limits<double>::infinity() : 1;
  return {change.is_significant(), change.ratio().value_or(if_new), size};
}

void put_in_order(Comparison& result, ChangeOrder order) {
  std::vector<const RowChange*> ranked;
  const auto rank_by = [&](Change RowChange::* cost) {
    ranked.clear();
    for (const RowChange& row : result.rows) ranked.push_back(&row);
    parallel_sort(std::span(ranked), [&](const RowChange* a, const RowChange* b) {
      return rank(a->*cost, order) > rank(b->*cost, order);
    });
  };
  rank_by(&RowChange::self);
  std::vector<RowChange> rows;
  rows.reserve(ranked.size());
  for (const RowChange* row : ranked) rows.push_back(*row);
  result.rows = std::move(rows);
  if (result.has_totals) {
    rank_by(&RowChange::total);
    result.by_total = std::move(ranked);
  }
  if (!result.paths) return;
  std::ranges::stable_sort(*result.paths, std::greater(), [&](const PathChange& path) {
    return std::pair(path.is_on_both_sides(), rank(path.cycles, order));
  });
}

// A recording can have stacks for other events than the compared one, such as its waits.
size_t count_runs_with_stacks(const Runs& runs) {
  size_t count = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const Profile& profile = runs.profiles[run];
    const auto has_stacks = [&](EventId event) { return profile.events[event].has_stacks; };
    if (!profile.samples.stack.empty() && std::ranges::all_of(runs.filters[run].events, has_stacks))
      ++count;
  }
  return count;
}

}  // namespace

Comparison compare(Runs& runs, std::span<symbols::Binaries* const> binaries,
                   const DiffQuery& query) {
  const MatchingRules rules{.across_rebuilds = true,
                            .keeps_modules_apart = query.grouping.has(Key::Module)};
  const size_t with_stacks = count_runs_with_stacks(runs);
  const bool all_have_stacks = with_stacks == runs.size();
  Comparison result{.runs_before = runs.before,
                    .runs_after = runs.size() - runs.before,
                    .matching = match_code(runs.profiles, rules),
                    .has_totals = query.totals && all_have_stacks,
                    .ignores_stacks = with_stacks > 0 && !all_have_stacks};
  // Inlining differs between builds, and self cost goes to real functions anyway.
  const auto totals = result.has_totals ? std::optional(StackView{.inlines = false}) : std::nullopt;
  result.paths = compare_paths(runs, binaries, result.matching);

  std::vector<Selection> selections;
  selections.reserve(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    selections.emplace_back(runs.profiles[run], runs.filters[run]);
  }
  std::vector<RunSums> sums(runs.size());
  std::vector<Tally> wholes(runs.size());
  parallel_for(runs.size(), [&](size_t run) {
    unify_code(runs.profiles[run], result.matching, run);
    sums[run] = sum_run(selections[run], query.grouping, totals);
    wholes[run] = sums[run].whole;
  });
  for (size_t run = 0; run < runs.before; ++run)
    result.scope_before += wholes[run].cost / runs.before;

  Estimator estimator(wholes, runs.before);
  compare_rows(runs, sums, query.grouping, estimator, result);
  if (query.only_in_baseline) {
    std::erase_if(result.rows, [](const RowChange& row) { return row.total.before == 0; });
  }
  if (query.tree) {
    StackView view{.inlines = false};
    if (!all_have_stacks) view.max_depth = 1;  // Or every caller would seem new, or gone.
    result.tree = compare_trees(selections, view, result.matching, estimator);
  }
  put_in_order(result, query.order);
  return result;
}

std::vector<const RowChange*> regressions(const Comparison& comparison, double percent) {
  std::vector<const RowChange*> found;
  for (const RowChange& row : comparison.rows) {
    const Change& self = row.self;
    if (self.is_significant() && self.change() * 100 > percent * self.before &&
        self.change() * 100 > comparison.scope_before) {
      found.push_back(&row);
    }
  }
  return found;
}

}  // namespace hotline::analysis
