#include "capture/sampling/draining/intake.h"

#include <gtest/gtest.h>

#include "capture/sampling/setup/plan.h"
#include "perfdata/sample.h"
#include "perfdata/writing/records.h"

namespace hotline::capture {
namespace {

using perfdata::RecordType;

class Intake : public testing::Test {
 protected:
  Intake() {
    perfdata::Attribute event;
    event.attr.sample_type = kCommonFields | PERF_SAMPLE_STACK_USER;
    events.add(event);
  }

  // A sample whose window of 16 KB holds 8 KB.
  void take_sample(Pressure pressure) {
    ByteWriter out;
    perfdata::begin_record(out, RecordType::Sample);
    out.zeros(6 * sizeof(uint64_t));
    out.u64(16384);
    out.zeros(16384);
    out.u64(8192);
    take_record(events, pressure, Channel::Samples, perfdata::end_record(out, 0), batch);
  }

  size_t stack_bytes_kept() const {
    const perf_event_attr& attr = events[0].attr;
    const perfdata::Record sample = batch.record(batch.entries.back());
    return parse_sample_tail(parse_sample_head(sample, attr), attr).user_stack_room;
  }

  perfdata::Attributes events;
  Batch batch;
};

TEST_F(Intake, DegradesInCountedSteps) {
  take_sample(pressure_of(0));
  EXPECT_EQ(stack_bytes_kept(), 8192U);
  take_sample(pressure_of(70 << 20));
  EXPECT_EQ(stack_bytes_kept(), 2048U);
  take_sample(pressure_of(100 << 20));
  EXPECT_EQ(stack_bytes_kept(), 0U);
  take_sample(pressure_of(130 << 20));

  EXPECT_EQ(batch.entries.size(), 3U);
  EXPECT_EQ(batch.overload.shortened_stacks, 1U);
  EXPECT_EQ(batch.overload.dropped_stacks, 1U);
  EXPECT_EQ(batch.dropped.at(0), 1U);
}

TEST_F(Intake, NeverDropsAProcessEvent) {
  ByteWriter out;
  perfdata::begin_record(out, RecordType::Mmap2);
  out.write(RecordSuffix{.time = 5});
  take_record(events, Pressure::DropRecords, Channel::Tasks, perfdata::end_record(out, 0), batch);
  EXPECT_EQ(batch.entries.at(0).time, 5U);
}

}  // namespace
}  // namespace hotline::capture
