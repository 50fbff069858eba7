#include "profile/profile.h"

#include <numeric>

#include "base/radix_sort.h"

namespace hotline {

Column<uint32_t> rows_by_time(const Samples& samples) {
  Column<uint32_t> rows(samples.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Time* const time = samples.time.data();
  radix_sort(
      std::span(rows), [time](uint32_t row) { return time[row]; },
      [time](uint32_t a, uint32_t b) { return std::pair(time[a], a) < std::pair(time[b], b); });
  return rows;
}

}  // namespace hotline
