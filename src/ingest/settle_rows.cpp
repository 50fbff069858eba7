#include "ingest/settle_rows.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "ingest/counter_readings.h"

namespace hotline::ingest {
namespace {

class RowSettler {
 public:
  RowSettler(const perfdata::Attributes& attributes, Samples& samples)
      : attributes_(attributes), samples_(samples), readings_(attributes) {}

  // In the order of the recording, which is the order in which each counter was read.
  void take(perfdata::Record record, uint32_t row) {
    const EventId event = samples_.event[row];
    if (!event.valid()) return;
    if (reads_counters(attributes_[event.value])) {
      readings_.take(record, attributes_[event.value].attr,
                     [&](EventId member, uint64_t moved) { add(row, member, moved); });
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
  CounterReadings readings_;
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
