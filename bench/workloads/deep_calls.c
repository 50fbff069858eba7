// Two threads walk a generated graph of 4,400 functions, about 35 frames deep.
// usage: deep_calls CPU_SECONDS

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

typedef uint64_t Function(uint64_t);

// A macro, so that the time is the function's own.
#define CHURN(state, rounds) \
  for (int i = 0; i < (rounds); ++i) (state) = (state) * 6364136223846793005U + 1442695040888963407U

#define LEAF(name, rounds)        \
  uint64_t name(uint64_t state) { \
    CHURN(state, rounds);         \
    return state;                 \
  }

#define CALLER(name, rounds, usual, rare, rarest)                                      \
  uint64_t name(uint64_t state) {                                                      \
    CHURN(state, rounds);                                                              \
    uint64_t dice = state >> 56;                                                       \
    return 1 + (dice < 240 ? usual(state) : dice < 252 ? rare(state) : rarest(state)); \
  }

#include "call_graph.inc"

static double seconds;

static void* serve(void* seed) {
  uint64_t state = (uintptr_t)seed;
  while (clock() < seconds * CLOCKS_PER_SEC) {
    for (int i = 0; i < 1000; ++i)
      state = entries[(state >> 32) % (sizeof entries / sizeof *entries)](state);
  }
  return (void*)(uintptr_t)state;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  seconds = atof(argv[1]);
  pthread_t other;
  if (pthread_create(&other, NULL, serve, (void*)1)) return 1;
  serve((void*)2);
  return pthread_join(other, NULL);
}
