#include "analysis/diff/intervals.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace hotline::analysis {
namespace {

TEST(Intervals, CriticalValuesAreThoseOfTheTables) {
  EXPECT_NEAR(critical_value(0.05, std::nullopt), 1.960, 1e-3);
  EXPECT_NEAR(critical_value(1e-6, std::nullopt), 4.892, 1e-3);
  EXPECT_NEAR(critical_value(0.05, 1), 12.706, 1e-3);
  EXPECT_NEAR(critical_value(0.01, 2), 9.925, 1e-3);
  EXPECT_NEAR(critical_value(0.001, 5), 6.869, 1e-3);
  EXPECT_NEAR(critical_value(0.001, 30), 3.646, 1e-3);
}

struct Design {
  size_t before;
  size_t after;
  double spread;   // Between runs: of the machine's speed, and of each function's cost.
  double coarser;  // The period before, over that after.
  double factor;   // Of the hottest function's cost.
};

constexpr size_t kFunctions = 100;
constexpr double kHottest = 2000;

using Rows = std::vector<std::vector<Tally>>;

Rows draw(Design design, std::mt19937_64& dice, std::span<Tally> wholes) {
  const auto wobble = [&] { return std::exp(design.spread * std::normal_distribution()(dice)); };
  Rows rows(kFunctions, std::vector<Tally>(wholes.size()));
  for (size_t run = 0; run < wholes.size(); ++run) {
    const double period = run < design.before ? design.coarser : 1;
    const double speed = wobble();
    wholes[run] = {};
    for (size_t row = 0; row < kFunctions; ++row) {
      const double factor = row == 0 && run >= design.before ? design.factor : 1;
      const double mean = kHottest / std::pow(row + 1, 1.5) * factor * speed * wobble();
      const double cost = std::poisson_distribution(mean / period)(dice) * period;
      wholes[run] += rows[row][run] = {cost, cost * period};
    }
  }
  return rows;
}

double cost_of(std::span<const Tally> runs) {
  double cost = 0;
  for (const Tally& run : runs) cost += run.cost;
  return cost;
}

// How many of 400 comparisons give some interval that misses the truth, and how many flag the
// hottest function.
std::pair<int, int> simulate(Design design) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<Tally> wholes(design.before + design.after);
  Estimator estimator(wholes, design.before);
  std::pair<int, int> counts;
  for (int trial = 0; trial < 400; ++trial) {
    const Rows rows = draw(design, dice, wholes);
    bool misses = false;
    for (size_t row = 0; row < kFunctions; ++row) {
      const Change change = estimator.of_cost(rows[row], cost_of(rows[row]) / cost_of(wholes));
      const double truth = row == 0 ? kHottest * (design.factor - 1) : 0;
      misses |= truth < change.low() || truth > change.high();
      if (row == 0 && change.is_significant()) ++counts.second;
    }
    counts.first += misses ? 1 : 0;
  }
  return counts;
}

TEST(Intervals, NoiseIsSeldomFlagged) {
  for (const Design design : {Design{1, 1, 0, 1, 1},
                              {1, 1, 0, 40, 1},
                              {2, 2, 0.1, 1, 1},
                              {3, 3, 0.3, 1, 1},
                              {5, 1, 0.1, 1, 1},
                              {2, 6, 0.1, 10, 1}}) {
    EXPECT_LE(simulate(design).first, 10) << design.before << " against " << design.after;
  }
}

TEST(Intervals, TripledCostIsFoundAndCovered) {
  for (const Design design : {Design{1, 1, 0, 1, 3}, {3, 3, 0.05, 1, 3}}) {
    const auto [misses, finds] = simulate(design);
    EXPECT_LE(misses, 20);
    EXPECT_GE(finds, 396);
  }
}

}  // namespace
}  // namespace hotline::analysis
