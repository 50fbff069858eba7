// A recursive-descent parser on random text: stacks of up to 1,000 frames, nearly all different.
// usage: recursion CPU_SECONDS

#include <stdint.h>
#include <stdlib.h>
#include <time.h>

static uint64_t state = 1;

static unsigned roll(unsigned sides) {
  for (int i = 0; i < 50; ++i) state = state * 6364136223846793005U + 1442695040888963407U;
  return (state >> 33) % sides;
}

static long parse_value(int depth);

static long parse_list(int depth) { return 1 + parse_value(depth - 1); }
static long parse_object(int depth) { return 2 + parse_value(depth - 1); }
static long parse_pair(int depth) { return parse_value(depth - 1) + parse_value(depth / 16); }

static long parse_value(int depth) {
  if (depth <= 0) return roll(10);
  const unsigned kind = roll(16);
  return 1 + (kind < 12 ? parse_list(depth) : kind < 15 ? parse_object(depth) : parse_pair(depth));
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  long sum = 0;
  while (clock() < atof(argv[1]) * CLOCKS_PER_SEC) {
    for (int i = 0; i < 100; ++i) sum += parse_value((int)roll(500));
  }
  return sum == 0;
}
