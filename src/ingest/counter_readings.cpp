#include "ingest/counter_readings.h"

#include "perfdata/sample.h"

namespace hotline::ingest {

bool reads_counters(const perfdata::Attribute& event) {
  return event.samples(PERF_SAMPLE_READ) && (event.attr.read_format & PERF_FORMAT_ID) != 0;
}

void CounterReadings::take(perfdata::Record record, const perf_event_attr& attr,
                           FunctionRef<void(EventId, uint64_t)> visit) {
  const perfdata::SampleHead head = perfdata::parse_sample_head(record, attr);
  ByteReader reader(head.rest, "a sample");
  const perfdata::Counts counts(reader, attr.read_format);
  for (size_t i = 0; i < counts.size(); ++i) {
    const size_t event = attributes_.event_of_id(counts.id(i));
    // An inherited counter counts for each thread apart.
    uint64_t& last = last_values_[{counts.id(i), attr.inherit != 0 ? head.tid : 0}];
    const uint64_t value = counts.value(i);
    // It runs backwards only when a new thread with an old id starts from zero.
    const uint64_t moved = value >= last ? value - last : value;
    last = value;
    if (moved > 0 && event < attributes_.size()) visit(EventId::at(event), moved);
  }
}

}  // namespace hotline::ingest
