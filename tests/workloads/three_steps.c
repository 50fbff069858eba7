// Three steps of equal work, but for `parse`, whose work is multiplied by -DFACTOR.
#include <stdint.h>

static volatile uint64_t sink;

#define STEP(name, turns)                                                     \
  __attribute__((noipa)) static void name(void) {                             \
    uint64_t value = sink;                                                    \
    for (long turn = 0; turn < (turns); ++turn) value = value * value + turn; \
    sink = value;                                                             \
  }

STEP(parse, FACTOR * 500000)
STEP(layout, 500000)
STEP(draw, 500000)

int main(void) {
  for (int frame = 0; frame < 150; ++frame) {
    parse();
    layout();
    draw();
  }
  return 0;
}
