#include "capture/sampling/waits.h"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace hotline::capture
