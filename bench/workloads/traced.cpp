// One short round of the log analyser, between the breakpoints that single_step looks for.
#include "inlined/steps.h"

namespace {

std::size_t analyse(unsigned seed) {
  const std::vector<Request> requests = parse_log(invent_log(seed, 8));
  return count_shared_paths(sum_traffic(requests)) + rank_requests(requests).size() +
         summarize_columns(requests);
}

}  // namespace

int main() {
  std::size_t result = analyse(0);  // The first round also sets things up.
  __asm__ volatile("int3; nop");
  result += analyse(1);
  __asm__ volatile("int3");
  return result == 0 ? 1 : 0;
}
