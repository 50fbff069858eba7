// usage: inlined CPU_SECONDS

#include <cstdio>
#include <ctime>

#include "steps.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const double ticks = std::stod(argv[1]) * CLOCKS_PER_SEC;
  std::size_t result = 0;
  for (unsigned seed = 0; static_cast<double>(std::clock()) < ticks; ++seed) {
    const std::vector<Request> requests = parse_log(invent_log(seed, 1000));
    result += count_shared_paths(sum_traffic(requests)) + rank_requests(requests).size();
    result += summarize_columns(requests);
  }
  std::printf("%zu\n", result);
}
