// Spins in one function until SIGUSR1, and in another from then on.
#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t phase;

static void advance(int number) { phase = number; }

__attribute__((noinline)) void before(void) {
  while (phase == 0) continue;
}

__attribute__((noinline)) void after(void) {
  while (phase != 0) continue;
}

int main(void) {
  signal(SIGUSR1, advance);
  puts("ready");
  fflush(stdout);
  before();
  after();
  return 0;
}
