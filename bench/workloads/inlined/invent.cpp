#include <algorithm>
#include <iterator>
#include <random>

#include "steps.h"

std::vector<std::string> invent_log(unsigned seed, int lines) {
  std::mt19937 random(seed);
  std::geometric_distribution<int> host(0.02);
  std::poisson_distribution<int> page(300);
  std::lognormal_distribution<double> bytes(8, 1);
  std::vector<std::string> log;
  std::generate_n(std::back_inserter(log), lines, [&] {
    std::string line = "host" + std::to_string(host(random));
    line += " GET /articles/section/" + std::to_string(page(random));
    return line + " " + std::to_string(static_cast<int>(bytes(random)));
  });
  return log;
}
