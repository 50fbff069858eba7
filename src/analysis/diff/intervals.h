// A change and the interval around it. docs/diff.md gives the method and its reasons.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

namespace hotline::analysis {

// The chance that noise alone is flagged anywhere in a comparison is at most 5%: this much for each
// of the whole, the self costs, the totals, the paths between branches and the flame graph.
constexpr double kFamilyRisk = 0.01;

// The x that |T| exceeds with chance `risk`, for Student's T; with no degrees, for a normal one.
double critical_value(double risk, std::optional<uint32_t> degrees);

struct Change {
  double before = 0;  // Means over the runs of a side.
  double after = 0;
  double margin = 0;

  double change() const { return after - before; }
  double low() const { return change() - margin; }
  double high() const { return change() + margin; }
  bool is_significant() const { return low() > 0 || high() < 0; }
  std::optional<double> ratio() const {
    return before > 0 ? std::optional(after / before) : std::nullopt;
  }
};

// Some samples of one run.
struct Tally {
  double cost = 0;     // The sum of their periods,
  double squares = 0;  // and of their squares: the variance that sampling gives the cost.

  Tally& operator+=(const Tally& other) {
    cost += other.cost;
    squares += other.squares;
    return *this;
  }
};

// Some timings of one thing in one run.
struct Timings {
  double mean = 0;
  double variance = 0;
  double count = 0;  // How many independent ones they are worth.
};

// Remembers critical values. In each list of runs, those before come first.
class Estimator {
 public:
  // `wholes` holds all the samples of each run.
  Estimator(std::span<const Tally> wholes, size_t runs_before);

  // `share` is this row's part of its family's risk.
  Change of_cost(std::span<const Tally> runs, double share);
  // The margin is infinite where there are too few timings to tell.
  Change of_timings(std::span<const Timings> before, std::span<const Timings> after, double share);

 private:
  double critical(double share, std::optional<uint32_t> degrees);
  double margin_between_runs(std::span<const double> before, std::span<const double> after,
                             double share);

  std::span<const Tally> wholes_;
  size_t runs_before_;
  std::map<std::pair<int, std::optional<uint32_t>>, double> critical_values_;
};

}  // namespace hotline::analysis
