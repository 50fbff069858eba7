#include "analysis/diff/intervals.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace hotline::analysis {
namespace {

using Values = absl::InlinedVector<double, 16>;

constexpr double kLeastRisk = 1e-13;    // Smaller tails drown in the rounding of 1 - p.
constexpr uint32_t kMostDegrees = 200;  // Fewer degrees only widen an interval.

// P(|T| > x). For whole degrees it is a finite series in the cosine of atan(x / sqrt(degrees)).
double student_tails(double x, uint32_t degrees) {
  const double angle = std::atan(x / std::sqrt(degrees));
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (uint32_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  sum *= std::sin(angle);
  return 1 - (is_odd ? (angle + sum) * 2 / std::numbers::pi : sum);
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double squared_deviations(std::span<const double> values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

// The runs of one side.
struct Side {
  Side(std::span<const Tally> runs, std::span<const Tally> wholes) {
    Tally sum;
    Tally whole;
    for (size_t run = 0; run < runs.size(); ++run) {
      costs.push_back(runs[run].cost);
      sum += runs[run];
      whole += wholes[run];
    }
    const double count = runs.size();
    mean = sum.cost / count;
    variance = sum.squares / (count * count);
    const Tally& typical = sum.cost > 0 ? sum : whole;
    step = (typical.cost > 0 ? std::max(1.0, typical.squares / typical.cost) : 1) / count;
  }

  Values costs;
  double mean;
  double variance;  // Of the mean, from sampling.
  double step;      // What one more sample would add to the mean.
};

}  // namespace

double critical_value(double risk, std::optional<uint32_t> degrees) {
  const auto tails = [&](double x) {
    return degrees ? student_tails(x, *degrees) : std::erfc(x / std::numbers::sqrt2);
  };
  risk = std::max(risk, kLeastRisk);
  double low = 0;
  double high = 1;
  while (tails(high) > risk) high *= 2;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (tails(middle) > risk ? low : high) = middle;
  }
  return high;
}

Estimator::Estimator(std::span<const Tally> wholes, size_t runs_before)
    : wholes_(wholes), runs_before_(runs_before) {}

// Shares are rounded down to a few values, so that each of thousands of rows costs no search.
double Estimator::critical(double share, std::optional<uint32_t> degrees) {
  constexpr double kStepsPerHalving = 8;
  const int step = std::floor(std::log2(std::max(share, kLeastRisk)) * kStepsPerHalving);
  if (degrees) degrees = std::min(*degrees, kMostDegrees);
  const auto [known, is_new] = critical_values_.try_emplace({step, degrees});
  if (is_new) {
    known->second = critical_value(kFamilyRisk * std::exp2(step / kStepsPerHalving), degrees);
  }
  return known->second;
}

// Where nothing changed the sides share a variance, and Student's test is exact. Where their
// variances differ and so do their numbers of runs, Welch's estimate may be the larger.
double Estimator::margin_between_runs(std::span<const double> before, std::span<const double> after,
                                      double share) {
  const double m = before.size();
  const double n = after.size();
  if (m + n == 2) return 0;
  const double within_before = squared_deviations(before);
  const double within_after = squared_deviations(after);
  double variance = (within_before + within_after) / (m + n - 2) * (1 / m + 1 / n);
  if (m > 1 && n > 1) {
    variance = std::max(variance, within_before / (m * (m - 1)) + within_after / (n * (n - 1)));
  }
  return critical(share, before.size() + after.size() - 2) * std::sqrt(variance);
}

Change Estimator::of_cost(std::span<const Tally> runs, double share) {
  const Side before(runs.first(runs_before_), wholes_.first(runs_before_));
  const Side after(runs.subspan(runs_before_), wholes_.subspan(runs_before_));
  // A side that was sampled coarsely can see nothing of a cost that is there, and its own variance
  // is then zero. The variance that both would have at their common cost covers that.
  const double common =
      (before.mean / before.step + after.mean / after.step) / (1 / before.step + 1 / after.step);
  const double variance =
      std::max(before.variance + after.variance, common * (before.step + after.step));
  return {before.mean, after.mean,
          std::max(critical(share, std::nullopt) * std::sqrt(variance),
                   margin_between_runs(before.costs, after.costs, share))};
}

Change Estimator::of_timings(std::span<const Timings> before, std::span<const Timings> after,
                             double share) {
  constexpr double kRoundingVariance = 1.0 / 12;  // Timings are whole numbers.
  double variance = 0;
  double fewest = kMostDegrees;
  const auto means_of = [&](std::span<const Timings> side) {
    Values means;
    double count = 0;
    for (const Timings& run : side) {
      means.push_back(run.mean);
      count += run.count;
      variance +=
          std::max(run.variance, kRoundingVariance) / run.count / (side.size() * side.size());
    }
    fewest = std::min(fewest, count);
    return means;
  };
  const Values earlier = means_of(before);
  const Values later = means_of(after);
  Change change{mean_of(earlier), mean_of(later), std::numeric_limits<double>::infinity()};
  if (fewest >= 2) {
    change.margin =
        std::max(critical(share, static_cast<uint32_t>(fewest) - 1) * std::sqrt(variance),
                 margin_between_runs(earlier, later, share));
  }
  return change;
}

}  // namespace hotline::analysis
