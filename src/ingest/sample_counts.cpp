#include "ingest/sample_counts.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "ingest/counter_readings.h"

namespace hotline::ingest {
namespace {

using Counts = Table<EventId, uint64_t>;

class Counter {
 public:
  explicit Counter(const perfdata::Attributes& attributes)
      : attributes_(attributes), readings_(attributes), counts_(attributes.size()) {}

  void add(const perfdata::Chunk& chunk) {
    chunk.for_each_sample([&](perfdata::Record record) {
      try {
        add(record);
      } catch (const Error&) {
        return;
      }
    });
  }

  const Counts& counts() const { return counts_; }

 private:
  void add(perfdata::Record record) {
    const size_t event = attributes_.event_of_sample(record);
    if (event == perfdata::Attributes::kUnknown) return;
    if (!reads_counters(attributes_[event])) {
      ++counts_[EventId::at(event)];
      return;
    }
    readings_.take(record, attributes_[event].attr, [&](EventId id, uint64_t) { ++counts_[id]; });
  }

  const perfdata::Attributes& attributes_;
  CounterReadings readings_;
  Counts counts_;
};

}  // namespace

Counts count_samples(const perfdata::Recording& recording) {
  const perfdata::Attributes& attributes = recording.attributes();
  const std::vector<perfdata::Chunk>& chunks = recording.index().chunks;
  const bool needs_order = std::ranges::any_of(attributes, reads_counters);
  if (attributes.size() == 1 && !needs_order) return Counts(1, recording.index().sample_count);

  PerWorker<Counter> counters;
  parallel_ranges(chunks.size(), needs_order ? chunks.size() + 1 : 1, [&](size_t at, size_t end) {
    for (; at < end; ++at) counters.local(attributes).add(chunks[at]);
  });
  recording.fail_if_shrunk();
  Counts counts(attributes.size());
  for (const Counter* counter : counters.all()) {
    for (const EventId event : counts.ids()) counts[event] += counter->counts()[event];
  }
  return counts;
}

Counts count_lost_samples(const perfdata::Recording& recording) {
  Counts counts(recording.attributes().size());
  for (const auto& [record, samples_before] : recording.index().others) {
    if (record.type() != perfdata::RecordType::LostSamples) continue;
    try {
      counts[EventId::at(recording.attributes().sample_id_of(record).event)] +=
          samples_lost_in(record);
    } catch (const Error&) {
      continue;
    }
  }
  return counts;
}

uint64_t samples_lost_in(perfdata::Record record) {
  return (record.misc() & perfdata::kMiscFilteredOut) != 0 ? 0 : record.reader().u64();
}

}  // namespace hotline::ingest
