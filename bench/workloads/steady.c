// A fixed amount of work, 20 frames deep: steady MILLIONS. Prints the seconds that it took.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint32_t table[1 << 16];

__attribute__((noinline)) static uint32_t scramble(long rounds) {
  uint32_t state = 1;
  for (long i = 0; i < rounds; ++i) state = table[state >> 16] += state * 1664525 + 1013904223;
  return state;
}

__attribute__((noinline)) static uint32_t nest(int depth, long rounds) {
  const uint32_t result = depth > 1 ? nest(depth - 1, rounds) : scramble(rounds);
  __asm__ volatile("" : : "r"(result));  // Keeps the call from becoming a jump.
  return result;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const double start = now();
  nest(15, atol(argv[1]) * 1000000);
  printf("%.6f\n", now() - start);
  return 0;
}
