#include "text/recording/event_list.h"

#include <fmt/format.h>

#include "base/printable.h"
#include "text/recording/attribute_text.h"
#include "tracepoints/field_printer.h"

namespace hotline::text {

void write_event_list(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                      EventDetail detail, TextBuffer& out) {
  const tracepoints::Formats formats(recording.features().section(perfdata::Feature::TracingData));
  tracepoints::FieldPrinter printer(formats, {});
  for (const EventId id : events.ids()) {
    const Event& event = events[id];
    const perfdata::Attribute& attribute = recording.attributes()[id.value];
    std::string line = event.name;
    if (detail == EventDetail::Groups && event.group_leader.valid()) {
      if (event.group_leader != id) continue;
      line = group_text(events, id);
    } else if (detail == EventDetail::Rate) {
      line += fmt::format(": sample_{}={}", attribute.attr.freq != 0 ? "freq" : "period",
                          attribute.attr.sample_period);
    } else if (detail == EventDetail::Attribute) {
      line += ": " + attribute_text(attribute, recording.features(), ": ");
    } else if (detail == EventDetail::TraceFields) {
      line += event.tracepoint ? fmt::format(": trace_fields: {}",
                                             fmt::join(printer.field_names(*event.tracepoint), ","))
                               : ": (not a tracepoint)";
    }
    out.format("{}\n", printable(line));
  }
}

std::string group_text(const Table<EventId, Event>& events, EventId leader) {
  std::vector<std::string_view> members;
  for (const Event& event : events) {
    if (event.group_leader == leader) members.emplace_back(event.name);
  }
  const std::string& name = events[leader].group_name;
  return fmt::format("{}{{{}}}", name == "{anon_group}" ? "" : name, fmt::join(members, ","));
}

}  // namespace hotline::text
