#include "analysis/timeline/tracks.h"

#include <gtest/gtest.h>

namespace hotline::analysis {
namespace {

TEST(Tracks, ABusyThreadIsOneCpuFromTheFirstBucket) {
  constexpr Time kPeriod = 1000;
  Profile profile;
  profile.events.add({.name = "cpu-clock", .unit = EventUnit::Nanoseconds});
  profile.threads.add({1, 1, "app", "app"});
  for (Time row = 0; row <= 6; ++row) {
    profile.samples.event.push_back({0});
    profile.samples.thread.push_back({0});
    profile.samples.time.push_back(profile.last_sample_time = row * kPeriod);
    profile.samples.cpu.push_back(0);
    profile.samples.period.push_back(kPeriod);
    profile.samples.location.push_back({0});
  }
  const Timeline timeline = make_timeline(profile, {});
  const CellTable load = Tracks(profile, timeline).tally_load(2 * kPeriod);
  ASSERT_GE(load.cells.size(), 3);
  for (size_t at = 0; at < 3; ++at) EXPECT_EQ(load.cells[at].weight.period, 2 * kPeriod);
}

}  // namespace
}  // namespace hotline::analysis
