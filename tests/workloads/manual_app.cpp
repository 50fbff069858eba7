// The ./app of the manual's examples, with the functions that they name. Each runs for several
// sampling periods at a stretch, so that none can fall between the samples.
#include <cstdint>

#define WORK \
  for (long turn = 0; turn < 6'000'000; ++turn) value = value * value + turn
#define STEP(name)                                       \
  __attribute__((noipa)) uint64_t name(uint64_t value) { \
    WORK;                                                \
    return value;                                        \
  }

STEP(parse)
STEP(parse_line)
STEP(compute_flag)

namespace list {
STEP(push_back)
}

int main() {
  uint64_t value = list::push_back(compute_flag(parse_line(parse(0))));
  WORK;
  return value == 1 ? 1 : 0;
}
