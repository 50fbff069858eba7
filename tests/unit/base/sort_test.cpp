#include <gtest/gtest.h>

#include <random>

#include "base/radix_sort.h"

namespace hotline {
namespace {

std::vector<uint64_t> clustered_numbers(size_t count) {
  std::mt19937_64 random(count);
  std::vector<uint64_t> numbers(count);
  for (uint64_t& number : numbers)
    number = (random() % 3 << 62) + (random() >> (random() % 62 + 2));
  return numbers;
}

TEST(Sort, BothKindsAgreeWithTheStandardOne) {
  for (const size_t count : {0, 1, 17, 1000, 140000}) {
    std::vector<uint64_t> expected = clustered_numbers(count);
    std::vector<uint64_t> by_radix = expected;
    std::vector<uint64_t> by_merging = expected;
    std::ranges::sort(expected);
    with_threads(3, [&] {
      radix_sort(std::span(by_radix), [](uint64_t number) { return number / 16; }, std::less());
      parallel_sort(std::span(by_merging));
    });
    EXPECT_EQ(by_radix, expected);
    EXPECT_EQ(by_merging, expected);
  }
}

TEST(ParallelFor, PassesOnTheFirstFailure) {
  const auto fail_from_three = [](size_t index) {
    if (index >= 3) throw std::runtime_error(std::to_string(index));
  };
  try {
    with_threads(4, [&] { parallel_for(100, fail_from_three); });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "3");
  }
}

}  // namespace
}  // namespace hotline
