// Inlined code in the places where compilers describe it: in namespaces, classes and lambdas.
#include <algorithm>
#include <cstdio>
#include <vector>

namespace shapes {

inline int square(int side) { return side * side; }

struct Tally {
  void add(int side) { total += square(side); }
  volatile int total = 0;
};

[[gnu::noinline]] int total_area(std::vector<int>& sides) {
  std::sort(sides.begin(), sides.end());
  Tally tally;
  const auto add_twice = [&](int side) __attribute__((noinline)) { tally.add(square(side) * 2); };
  for (const int side : sides) add_twice(side);
  return tally.total;
}

}  // namespace shapes

int main(int count, char**) {
  std::vector<int> sides(count, count);
  return std::printf("%d\n", shapes::total_area(sides));
}
