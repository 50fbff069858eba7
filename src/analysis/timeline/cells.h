// Weight summed by time bucket, track and key: the form in which any range of time can be summed
// again without the samples. No weight is lost, however long the buckets.
#pragma once

#include <cstdint>

#include "analysis/weight.h"
#include "base/function_ref.h"
#include "base/pages.h"
#include "profile/ids.h"

namespace hotline::analysis {

// Weight that lies evenly over [begin, begin + length) of the axis, or at `begin` alone.
struct Stint {
  Time begin = 0;
  Time length = 0;
  uint32_t track = 0;
  uint32_t key = 0;
  Weight weight;  // The samples count in the bucket of `begin`.
};

struct Cell {
  uint32_t track;
  uint32_t key;
  Weight weight;
};

struct CellTable {
  Time step = 0;
  Column<Cell> cells;     // In order of bucket, track and key.
  Column<size_t> starts;  // The first cell of each bucket, and then the end.

  size_t bucket_count() const { return starts.size() - 1; }
};

using StintSink = FunctionRef<void(const Stint&)>;

// Stints past `length` count in the last bucket.
CellTable tally_cells(Time length, Time step, FunctionRef<void(StintSink)> produce);

// The first of 1, 2, 10, 20, 100… milliseconds that is at least `least`. Each divides the next, and
// those up to a second divide that.
Time round_step(Time least);

}  // namespace hotline::analysis
