#include "analysis/browsing/fading.h"

#include <gtest/gtest.h>

#include <functional>

#include "analysis/aggregate.h"

namespace hotline::analysis {
namespace {

constexpr uint32_t kFunctions = 1000;

// Location n is in function n. A stack is a leaf and two callers.
class Fading : public testing::Test {
 protected:
  using Stack = std::array<uint32_t, 3>;

  void add_interval(uint32_t samples, const std::function<Stack(uint32_t)>& stack_of) {
    Profile next;
    next.events.add({});
    next.modules.add({});
    const Table<ThreadId, ThreadId> threads{next.threads.add({})};
    Table<LocationId, LocationId> locations;
    for (uint32_t i = 0; i < kFunctions; ++i) {
      locations.add(next.locations.add({.function = next.functions.add({})}));
    }
    Column<LocationId>& frames = next.stacks.storage.emplace_back(size_t{samples} * 3);
    for (uint32_t row = 0; row < samples; ++row) {
      const std::span stack = std::span(frames).subspan(size_t{row} * 3, 3);
      std::ranges::transform(stack_of(row), stack.begin(), LocationId::at);
      next.stacks.rows.push_back(stack);
      next.samples.stack.push_back({row});
      next.samples.location.push_back(stack[0]);
      next.samples.event.push_back({0});
      next.samples.thread.push_back({0});
      next.samples.cpu.push_back(row % 4);
      next.samples.period.push_back(1);
    }
    add_faded_samples(next, {profile_, locations, threads}, false, ++intervals_);
    profile_ = std::move(next);
  }

  Cost cost_of(uint32_t function) const {
    for (const Row& row : aggregate(Selection(profile_), {{Key::Function}}, StackView{})) {
      if (row.code.function.value == function) return row.cost;
    }
    return {};
  }

  size_t rows() const { return profile_.samples.size(); }

 private:
  Profile profile_;
  uint32_t intervals_ = 0;
};

TEST_F(Fading, SumsEqualSamplesAndKeepsSevenEighths) {
  const auto same = [](uint32_t) { return Stack{0, 1, 2}; };
  add_interval(800, same);
  EXPECT_EQ(cost_of(0).self, (Weight{800, 800}));
  add_interval(100, same);
  EXPECT_EQ(rows(), 1);
  EXPECT_EQ(cost_of(2).total, (Weight{800, 800}));
  for (int i = 0; i < 200; ++i) add_interval(0, same);
  EXPECT_EQ(rows(), 0);
}

TEST_F(Fading, StaysBoundedAndFavoursNeitherRepeatedNorVariedStacks) {
  constexpr uint32_t kSamples = 60'000;
  double expected = 0;
  for (uint32_t interval = 0; interval < 12; ++interval) {
    add_interval(kSamples, [&](uint32_t row) {
      const uint32_t serial = (interval * kSamples + row) / 2;
      return row % 2 == 0 ? Stack{0, 1, 1} : Stack{2, 10 + serial % 900, 10 + serial / 900};
    });
    expected = expected * 7 / 8 + kSamples / 2.0;
    EXPECT_LT(rows(), kSamples / 2 + 32'768);
  }
  EXPECT_NEAR(cost_of(0).self.period, expected, 40);
  EXPECT_NEAR(cost_of(2).self.period, expected, 40);
}

}  // namespace
}  // namespace hotline::analysis
