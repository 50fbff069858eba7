// count_series FILE prints each reading that the page gets from a stat recording or log.
#include <fmt/core.h>

#include "base/error.h"
#include "cli/input/count_input.h"

int main(int /*argc*/, char** argv) try {
  const hotline::gpu::Activity activity = hotline::cli::read_count_series(argv[1]);
  for (const hotline::Series& series : activity.series) {
    for (const auto& [begin, end, value] : series.readings) {
      fmt::print("{}\t{}\t{}\t{}\t{}\n", series.name, series.unit, begin, end, value);
    }
  }
  for (const std::string& note : activity.notes) fmt::print(stderr, "{}\n", note);
  return 0;
} catch (const hotline::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
