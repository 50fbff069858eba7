// Spins in one overload until SIGUSR1, and in the other from then on, each time in inlined code.
#include <csignal>
#include <cstdio>

namespace {

volatile std::sig_atomic_t phase;

[[gnu::always_inline]] inline void spin_while(int value) {
  while (phase == value) continue;
}

}  // namespace

[[gnu::noipa]] void work(int value) { spin_while(value); }
[[gnu::noipa]] void work(long value) { spin_while(static_cast<int>(value)); }

int main() {
  std::signal(SIGUSR1, [](int) { phase = 1; });
  std::puts("ready");
  std::fflush(stdout);
  work(0);
  work(1L);
}
