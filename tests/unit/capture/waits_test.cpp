#include "capture/sampling/waits.h"

#include <gmock/gmock.h>

#include <map>

namespace hotline::capture {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Time kMs = 1'000'000;
constexpr TaskIds kTask{7, 8};

class Waiting : public testing::Test {
 protected:
  void look(Time finished_at) {
    waits.look_at_sleepers([&](TaskIds, Callchain& chain) {
      chain = {PERF_CONTEXT_USER, 0x1000};
      return finished_at;
    });
  }

  std::vector<std::tuple<Time, Time, bool>> reported;  // End, length, and whether it has a stack.
  Waits waits{[this](const Wait& wait) {
    reported.emplace_back(wait.end, wait.length, !wait.callchain.empty());
  }};
};

TEST_F(Waiting, ALongWaitComesInSlicesThatAddUp) {
  waits.switch_out(kTask, 0, 100 * kMs, false);
  look(110 * kMs);
  waits.report_long_waits(300 * kMs);
  waits.report_long_waits(700 * kMs);
  waits.switch_in(kTask.tid, 900 * kMs);
  EXPECT_THAT(reported, ElementsAre(FieldsAre(700 * kMs, 600 * kMs, true),
                                    FieldsAre(900 * kMs, 200 * kMs, true)));
}

TEST_F(Waiting, ShortWaitsAreKeptUntilTheThreadEndsButPreemptionIsNot) {
  for (Time time = 0; time < 1000; time += 100) {
    waits.switch_out(kTask, 0, time, time >= 700);
    waits.switch_in(kTask.tid, time + 10);
  }
  EXPECT_TRUE(reported.empty());
  waits.end_thread(kTask.tid, 2000);
  EXPECT_THAT(reported, ElementsAre(FieldsAre(2000, 70, false)));
}

TEST_F(Waiting, AStackThatWasSeenAfterTheWaitEndedIsNotUsed) {
  waits.switch_out(kTask, 0, 0, false);
  look(6 * kMs);
  waits.switch_in(kTask.tid, 5 * kMs);
  EXPECT_THAT(reported, ElementsAre(FieldsAre(5 * kMs, 5 * kMs, false)));
}

// The thread waits in five places by turns, and only the first 100 of each 2,003 waits are copied.
// A copy makes its wait longer, and an interrupt now and then a short one much longer.
TEST(FrequentWaits, EachStackGetsItsShareOfTheTimeFromAFewCopies) {
  constexpr std::array<Time, 5> kLengths = {2000, 2000, 12'000, 64'000, 1'500'000};
  std::map<uint64_t, double> truth;
  std::map<uint64_t, double> reported;
  Waits waits([&](const Wait& wait) {
    reported[wait.callchain.empty() ? UINT64_MAX : wait.callchain[0]] += wait.length;
  });
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same in each run
  Time now = 0;
  for (size_t i = 0; i < 1'000'000; ++i) {
    const size_t place = i % 499 == 0 ? 4 : i % 31 == 0 ? 3 : i % 3;
    const bool is_copied = i % 2003 < 100;
    const Time length =
        kLengths[place] + random() % 500 + (is_copied ? 2000 : 0) + (i % 1009 == 0 ? 25'000 : 0);
    if (is_copied) waits.coming_stack(kTask.tid) = {place};
    waits.switch_out(kTask, 0, now, false);
    waits.switch_in(kTask.tid, now += length);
    truth[place] += length;
  }
  waits.end_all(now);
  double total = 0;
  for (const auto& [place, time] : reported) total += time;
  EXPECT_EQ(total, now);
  for (const auto& [place, time] : truth)
    EXPECT_NEAR(reported[place] / now, time / now, 0.02) << place;
}

TEST(FrequentWaits, TwoPlacesThatTakeTurnsShareTheTime) {
  std::array<double, 2> reported{};
  Waits waits([&](const Wait& wait) { reported.at(wait.callchain[0]) += wait.length; });
  for (Time i = 0; i < 10'000; ++i) {
    waits.coming_stack(kTask.tid) = {i % 2};
    waits.switch_out(kTask, 0, i * kMs, false);
    waits.switch_in(kTask.tid, i * kMs + 600'000);
  }
  EXPECT_NEAR(reported[0] / reported[1], 1, 0.1);
}

TEST_F(Waiting, AWaitTakesNoStackFromOneOfAnotherLengthOrOfLongAgo) {
  waits.coming_stack(kTask.tid) = {PERF_CONTEXT_USER, 0x1000};
  for (const auto& [begin, end] : {std::pair<Time, Time>(0, 2), {10, 12}, {20, 29}, {5000, 5002}}) {
    waits.switch_out(kTask, 0, begin * kMs, false);
    waits.switch_in(kTask.tid, end * kMs);
  }
  std::vector<bool> has_stack;
  has_stack.reserve(reported.size());
  for (const auto& wait : reported) has_stack.push_back(std::get<2>(wait));
  EXPECT_THAT(has_stack, ElementsAre(true, true, false, false));
}

}  // namespace
}  // namespace hotline::capture
