#include "analysis/counts/count_table.h"

#include <gtest/gtest.h>

namespace hotline::analysis {
namespace {

// "cycles" on one task of a hybrid CPU.
events::CounterSet hybrid_task() {
  events::CounterSet set{.sites = {{.task = 0}, {.task = 0}}, .tasks = {{}}};
  for (const char* const name : {"cpu_core/cycles/", "cpu_atom/cycles/"}) {
    const size_t site = set.counters.size();
    set.counters.push_back({.event = {.name = name, .cpus = std::vector<uint32_t>(1, site)},
                            .first_site = site,
                            .site_count = 1});
  }
  return set;
}

TEST(CountTable, TimeOnTheOtherKindOfCoreIsNotMadeUpFor) {
  const events::CounterSet set = hybrid_task();
  const Figures figures = CountTable(set, {}).sum({.counts = {{900, 100, 90}, {50, 100, 10}}});
  EXPECT_EQ(figures.rows[0].count, 900);
  EXPECT_EQ(figures.rows[1].count, 50);
  EXPECT_EQ(figures.rows[1].percent_running(), 100);
}

TEST(CountTable, TimeInWhichNoKindCountedIs) {
  const events::CounterSet set = hybrid_task();
  const Figures figures = CountTable(set, {}).sum({.counts = {{400, 100, 40}, {50, 100, 10}}});
  EXPECT_EQ(figures.rows[0].count, 800);
  EXPECT_EQ(figures.rows[1].count, 100);
  EXPECT_EQ(figures.rows[1].percent_running(), 50);
}

TEST(CountTable, ASnapshotIsNeitherSubtractedNorScaled) {
  const events::CounterSet set{.counters = {{.event = {.snapshot = true}, .site_count = 1}},
                               .sites = {{.cpu = 0}}};
  const events::Round later{.counts = {{70, 200, 100}}};
  EXPECT_EQ(CountTable(set, {}).sum(later.since({.counts = {{60, 100, 50}}}, set)).rows[0].count,
            70);
}

TEST(CountTable, BoxesWithOneMissingHaveNoSum) {
  const events::CounterSet set{.counters = {{.site_count = 1},
                                            {.availability = events::Availability::NotSupported,
                                             .first_site = 1,
                                             .site_count = 1}},
                               .sites = {{.cpu = 0}, {.cpu = 0}}};
  const Figures figures = CountTable(set, {}).sum({.counts = {{5, 1, 1}, {}}});
  ASSERT_EQ(figures.rows.size(), 1U);
  EXPECT_EQ(figures.rows[0].count, std::nullopt);
}

}  // namespace
}  // namespace hotline::analysis
