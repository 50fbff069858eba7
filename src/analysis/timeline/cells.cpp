#include "analysis/timeline/cells.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"

namespace hotline::analysis {
namespace {

class Buckets {
 public:
  Buckets(Time length, Time step) : step_(step), last_(length == 0 ? 0 : (length - 1) / step) {}

  size_t count() const { return last_ + 1; }

  size_t first_of(const Stint& stint) const { return std::min(stint.begin / step_, last_); }
  size_t last_of(const Stint& stint) const {
    return first_of({.begin = stint.begin + std::max<Time>(stint.length, 1) - 1});
  }

  // Calls put(bucket, weight) for each piece. The pieces add up exactly.
  template <typename Put>
  void split(const Stint& stint, Put put) const {
    Weight rest = stint.weight;
    size_t bucket = first_of(stint);
    for (const size_t last = last_of(stint); bucket < last; ++bucket) {
      const Time after = stint.begin + stint.length - (bucket + 1) * step_;
      const auto later =
          static_cast<uint64_t>(__uint128_t{stint.weight.period} * after / stint.length);
      put(bucket, Weight{rest.samples, rest.period - later});
      rest = {0, later};
    }
    put(bucket, rest);
  }

 private:
  Time step_;
  size_t last_;
};

// Sums equal cells into the front of `cells`, and returns how many that leaves.
size_t merge_equal(std::span<Cell> cells) {
  const auto order = [](const Cell& cell) { return uint64_t{cell.track} << 32 | cell.key; };
  std::ranges::sort(cells, {}, order);
  size_t kept = 0;
  for (const Cell& cell : cells) {
    if (kept > 0 && order(cells[kept - 1]) == order(cell)) {
      cells[kept - 1].weight += cell.weight;
    } else {
      cells[kept++] = cell;
    }
  }
  return kept;
}

}  // namespace

CellTable tally_cells(Time length, Time step, FunctionRef<void(StintSink)> produce) {
  const Buckets buckets(length, step);
  Column<size_t> next(buckets.count() + 1);
  produce([&](const Stint& stint) {
    buckets.split(stint, [&](size_t bucket, Weight) { ++next[bucket + 1]; });
  });
  std::partial_sum(next.begin(), next.end(), next.begin());

  CellTable table{step, Column<Cell>(next[buckets.count()]), Column<size_t>(buckets.count() + 1)};
  produce([&](const Stint& stint) {
    buckets.split(stint, [&](size_t bucket, Weight weight) {
      table.cells[next[bucket]++] = {stint.track, stint.key, weight};
    });
  });

  const auto pieces_of = [&](size_t bucket) {
    Cell* const cells = table.cells.data();
    return std::span(cells + (bucket == 0 ? 0 : next[bucket - 1]), cells + next[bucket]);
  };
  parallel_ranges(buckets.count(), buckets.count() / 256 + 1, [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) table.starts[at + 1] = merge_equal(pieces_of(at));
  });
  size_t size = 0;
  for (size_t bucket = 0; bucket < buckets.count(); ++bucket) {
    for (const Cell& cell : pieces_of(bucket).first(table.starts[bucket + 1])) {
      table.cells[size++] = cell;
    }
    table.starts[bucket + 1] = size;
  }
  table.cells.resize(size);
  return table;
}

Time round_step(Time least) {
  Time step = kNanosPerSecond / 1000;
  while (2 * step < least) step *= 10;
  return step >= least ? step : 2 * step;
}

}  // namespace hotline::analysis
