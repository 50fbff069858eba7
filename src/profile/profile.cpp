#include "profile/profile.h"

#include <numeric>

#include "base/parallel.h"

namespace hotline {

Column<uint32_t> rows_by_time(const Samples& samples) {
  Column<uint32_t> rows(samples.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Time* const time = samples.time.data();
  parallel_sort(std::span(rows), [time](uint32_t a, uint32_t b) { return time[a] < time[b]; });
  return rows;
}

}  // namespace hotline
