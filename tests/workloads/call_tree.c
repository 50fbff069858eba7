// Spends a few tens of milliseconds in known functions, one of which is inlined.
#include <unistd.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void spin(long rounds) {
  for (long i = 0; i < rounds; ++i) sink = sink * 3 + 1;
}

__attribute__((noinline)) static void branch(void) {
  // The tests know the number of the next line.
  spin(20000000);
}

__attribute__((noinline)) static void trunk(void) {
  spin(10000000);
  branch();
}

int main(void) {
  usleep(1000);
  trunk();
  return 0;
}
