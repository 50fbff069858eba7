// Code with known control flow, which single_step traces from one int3 to the next.
#define OWN __attribute__((noipa))

volatile int sink;
volatile int divisor = 3;
int counter;

static inline __attribute__((always_inline)) int scramble(int x) {
  return (x * x ^ sink) * 31;  // the inlined line
}

// Two paths end at its return: one from its start, and one from after the division.
OWN int overlap(int x) {
  if (__builtin_expect(x % 4 != 0, 1)) sink = x / divisor;  // the dividing line
  return sink;
}

OWN void locked(void) { __atomic_fetch_add(&counter, 2, __ATOMIC_SEQ_CST); }

OWN int leaf(int x) { return scramble(x); }

OWN void nested(int outer, int inner) {
  for (int i = 0; i < outer; ++i) {    // the outer loop
    for (int j = 0; j < inner; ++j) {  // the inner loop
      sink = leaf(j);
    }
  }
}

OWN void dispatch(int x) {
  static int (*volatile const kTargets[])(int) = {leaf, leaf, leaf, overlap};
  sink = kTargets[x % 4](x);
}

void skips_lock(int skip);
void runs_on(void);
void jumps_back(void);
__asm__(
    ".macro function name\n.type \\name, @function\n\\name:\n.endm\n"
    ".text\n"
    // As glibc does while a program has one thread.
    "function skips_lock\n"
    "  test %edi, %edi; jne 1f; lock\n"
    "1: incl counter(%rip); ret\n"
    ".size skips_lock, .-skips_lock\n"
    // It has no return of its own.
    "function runs_on\n"
    "  nop; nop\n"
    ".size runs_on, .-runs_on\n"
    "function run_into\n"
    "  nop; ret\n"
    ".size run_into, .-run_into\n"
    // A jump backwards that closes no loop.
    "function jumps_back\n"
    "  jmp 2f\n"
    "1: ret\n"
    "2: jmp 1b\n"
    ".size jumps_back, .-jumps_back\n");

OWN void everything(void) {
  for (int round = 0; round < 24; ++round) {
    overlap(round);
    locked();
    nested(3, 5);
    dispatch(round);
    skips_lock(round % 2);
    runs_on();
    jumps_back();
  }
  nested(1, 0);
}

int main(void) {
  __asm__ volatile("int3; nop");
  everything();
  __asm__ volatile("int3");
  return 0;
}
