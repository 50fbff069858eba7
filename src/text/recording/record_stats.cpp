#include "text/recording/record_stats.h"

#include "base/printable.h"

namespace hotline::text {

void write_record_stats(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                        const Table<EventId, uint64_t>& samples,
                        const Table<EventId, uint64_t>& lost, TextBuffer& out) {
  const auto count_line = [&](std::string_view name, uint64_t count) {
    out.format("{:>20} events: {:10}", name, count);
  };
  const perfdata::RecordIndex& index = recording.index();
  const uint64_t total = index.sample_count + index.others.size();
  out.put("\nAggregated stats:\n");
  count_line("TOTAL", total);
  for (const auto& [type, count] : index.count_by_type()) {
    out.put('\n');
    const auto number = static_cast<uint32_t>(type);
    count_line(is_known(type) ? name_of(type) : fmt::format("UNKNOWN_{}", number), count);
    out.format("  ({:4.1f}%)", 100.0 * static_cast<double>(count) / static_cast<double>(total));
  }
  out.put('\n');

  for (const EventId id : events.ids()) {
    if (samples[id] == 0 && lost[id] == 0) continue;
    out.format("{} stats:\n", printable(events[id].name));
    for (const auto& [name, count] :
         {std::pair("SAMPLE", samples[id]), std::pair("LOST_SAMPLES", lost[id])}) {
      if (count == 0) continue;
      count_line(name, count);
      out.put('\n');
    }
  }
}

}  // namespace hotline::text
