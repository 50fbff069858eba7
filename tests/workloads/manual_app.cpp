// The ./app of the manual's examples, with the functions that they name.
#include <cstdint>

#define STEP(name)                                                            \
  __attribute__((noipa)) uint64_t name(uint64_t value) {                      \
    for (long turn = 0; turn < 400'000; ++turn) value = value * value + turn; \
    return value;                                                             \
  }

STEP(parse)
STEP(parse_line)
STEP(compute_flag)

namespace list {
STEP(push_back)
}

int main() {
  uint64_t value = 0;
  for (int round = 0; round < 10; ++round) {
    value = list::push_back(compute_flag(parse_line(parse(value))));
    for (long turn = 0; turn < 400'000; ++turn) value = value * value + turn;
  }
  return value == 1 ? 1 : 0;
}
