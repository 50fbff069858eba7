// Does its work on a std::thread, whose first frames lie in libraries without frame pointers.
#include <thread>

static volatile unsigned long sink;

int main() {
  std::thread([] {
    for (long i = 0; i < 200000000; ++i) sink = sink * 3 + 1;
  }).join();
}
