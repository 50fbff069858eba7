#include "analysis/timeline/cells.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/scatter.h"

namespace hotline::analysis {
namespace {

class Buckets {
 public:
  Buckets(Time length, Time step) : step_(step), last_(length == 0 ? 0 : (length - 1) / step) {}

  size_t count() const { return last_ + 1; }

  // Calls put(bucket, weight) for each piece. The pieces add up exactly.
  template <typename Put>
  void split(const Stint& stint, Put put) {
    Weight rest = stint.weight;
    size_t bucket = bucket_of(stint.begin);
    for (const size_t last = stint.length > 1 ? bucket_of(stint.begin + stint.length - 1) : 0;
         bucket < last; ++bucket) {
      const Time after = stint.begin + stint.length - (bucket + 1) * step_;
      const auto later =
          static_cast<uint64_t>(__uint128_t{stint.weight.period} * after / stint.length);
      put(bucket, Weight{rest.samples, rest.period - later});
      rest = {0, later};
    }
    put(bucket, rest);
  }

 private:
  // Times come nearly in order, which saves most divisions.
  size_t bucket_of(Time time) {
    if (time - recent_ * step_ >= step_) recent_ = std::min(time / step_, last_);
    return recent_;
  }

  Time step_;
  size_t last_;
  size_t recent_ = 0;
};

// Cells in no order. Most that are equal come close together, and are summed at once.
struct Pieces {
  static constexpr int kBits = 11;

  Column<Cell> cells;
  Column<uint32_t> buckets;
  // By hash. The tag spares most looks at a cell, which is seldom still in the processor's cache.
  struct Recent {
    size_t place = SIZE_MAX;
    uint64_t tag = 0;
  };
  std::vector<Recent> recent = std::vector<Recent>(size_t{1} << kBits);

  void add(size_t bucket, const Cell& cell) {
    const uint64_t mixed = (uint64_t{cell.track} << 40) ^ (bucket << 20) ^ cell.key;
    auto& [place, tag] = recent[scatter(mixed, kBits)];
    if (tag == mixed && place < cells.size() && cells[place].key == cell.key &&
        cells[place].track == cell.track && buckets[place] == bucket) {
      cells[place].weight += cell.weight;
      return;
    }
    place = cells.size();
    tag = mixed;
    cells.push_back(cell);
    buckets.push_back(static_cast<uint32_t>(bucket));
  }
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
  Buckets buckets(length, step);
  Pieces pieces;
  produce([&](const Stint& stint) {
    buckets.split(stint, [&](size_t bucket, Weight weight) {
      pieces.add(bucket, {stint.track, stint.key, weight});
    });
  });

  CellTable table{step, Column<Cell>(pieces.cells.size()), Column<size_t>(buckets.count() + 1)};
  Column<size_t> next(buckets.count() + 1);
  for (const uint32_t bucket : pieces.buckets) ++next[bucket + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (size_t at = 0; at < pieces.cells.size(); ++at) {
    table.cells[next[pieces.buckets[at]]++] = pieces.cells[at];
  }
  pieces = {};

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
