// As much of ELF and DWARF as fits in a few kilobytes: inlining, a loop, a PLT stub, mangled names.
extern "C" int outside(int value);

namespace small {

inline int square(int side) { return side * outside(side); }

template <typename Number>
[[gnu::noinline]] Number sum(Number count) {
  Number total = 0;
  for (Number side = 0; side < count; ++side) total += square(side);
  return total;
}

int entry(int count) { return sum(count) + 1; }

}  // namespace small
