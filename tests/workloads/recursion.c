// A small call graph with a shared leaf and recursion, for frame-pointer stacks at -O0.
static volatile long sink;

#define SPIN(rounds) \
  for (long i = 0; i < (rounds); ++i) sink += i

void leaf(long rounds) { SPIN(rounds); }

void descend(int depth, long rounds) {
  if (depth > 0) {
    descend(depth - 1, rounds);
  } else {
    leaf(rounds);
  }
  SPIN(rounds * (depth + 1) / 5);
}

void alpha(long rounds) {
  leaf(rounds);
  SPIN(rounds * 3 / 2);
}

void beta(long rounds) {
  leaf(3 * rounds);
  alpha(rounds / 3);
}

int main(void) {
  for (int round = 0; round < 10; ++round) {
    alpha(2000000);
    beta(2000000);
    descend(2, 1500000);
  }
  return 0;
}
