#include "ingest/settle_rows.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "perfdata/sample.h"

namespace hotline::ingest {
namespace {

bool reads_counters(const perfdata::Attribute& event) {
  return event.samples(PERF_SAMPLE_READ) && (event.attr.read_format & PERF_FORMAT_ID) != 0;
}

class RowSettler {
 public:
  RowSettler(const perfdata::Attributes& attributes, Samples& samples)
      : attributes_(attributes), samples_(samples) {}

  // In the order of the recording, which is the order in which each counter was read.
  void take(perfdata::Record record, uint32_t row) {
    const EventId event = samples_.event[row];
    if (!event.valid()) return;
    if (reads_counters(attributes_[event.value])) {
      take_counts(record, attributes_[event.value].attr, row);
    } else {
      add(row, event, samples_.period[row]);
    }
  }

  void rewrite(std::vector<TaskEvent>& task_events) {
    samples_.event = std::move(events_);
    samples_.period = std::move(periods_);
    const auto gather_all = [&](auto&... columns) { (gather(columns), ...); };
    gather_all(samples_.thread, samples_.time, samples_.cpu, samples_.location, samples_.stack,
               samples_.branches.rows, samples_.data_address, samples_.data_location,
               samples_.memory_access, samples_.raw.rows);
    for (TaskEvent& event : task_events) {
      event.samples_before =
          std::ranges::lower_bound(source_rows_, event.samples_before) - source_rows_.begin();
    }
  }

 private:
  void take_counts(perfdata::Record record, const perf_event_attr& attr, uint32_t row) {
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
      if (moved > 0 && event < attributes_.size()) add(row, EventId::at(event), moved);
    }
  }

  void add(uint32_t row, EventId event, uint64_t period) {
    source_rows_.push_back(row);
    events_.push_back(event);
    periods_.push_back(period);
  }

  template <typename T>
  void gather(Column<T>& column) const {
    if (column.empty()) return;
    Column<T> gathered(source_rows_.size());
    parallel_ranges(gathered.size(), size_t{1} << 18, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) gathered[row] = column[source_rows_[row]];
    });
    column = std::move(gathered);
  }

  const perfdata::Attributes& attributes_;
  Samples& samples_;
  absl::flat_hash_map<std::pair<uint64_t, int32_t>, uint64_t> last_values_;
  Column<uint32_t> source_rows_;
  Column<EventId> events_;
  Column<uint64_t> periods_;
};

}  // namespace

void settle_rows(const perfdata::Recording& recording, uint64_t damaged, Profile& profile) {
  if (damaged == 0 && std::ranges::none_of(recording.attributes(), reads_counters)) return;
  RowSettler settler(recording.attributes(), profile.samples);
  uint32_t row = 0;
  for (const perfdata::Chunk& chunk : recording.index().chunks) {
    chunk.for_each_sample([&](perfdata::Record record) {
      try {
        settler.take(record, row++);
      } catch (const Error&) {
        ++damaged;
      }
    });
  }
  settler.rewrite(profile.task_events);
  if (damaged > 0) {
    profile.diagnostics.warnings.push_back(fmt::format("{} damaged samples were skipped", damaged));
  }
}

}  // namespace hotline::ingest
