#include "text/stat/event_list.h"

#include <algorithm>
#include <array>

#include "base/json_writer.h"
#include "base/printable.h"

namespace hotline::text {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr auto kKindTitles = std::to_array<Pair>({
    {"hw", "Hardware event"},
    {"sw", "Software event"},
    {"cache", "Hardware cache event"},
    {"tool", "Tool event"},
    {"pmu", "Kernel PMU event"},
    {"pfm", "Vendor event"},
    {"tracepoint", "Tracepoint event"},
    {"metric", "Metric"},
    {"metricgroup", "Metric group"},
});

std::array<Pair, 7> fields_of(const events::ListedEvent& event) {
  return {{{"name", event.name},
           {"alias", event.other_name},
           {"kind", event.kind},
           {"pmu", event.pmu},
           {"encoding", event.encoding},
           {"unit", event.unit},
           {"description", event.description}}};
}

}  // namespace

void write_event_list(std::span<const events::ListedEvent> events, ListDetail detail,
                      TextBuffer& out) {
  for (const events::ListedEvent& event : events) {
    const std::string names =
        event.other_name.empty() ? event.name : event.name + " OR " + event.other_name;
    out.format("  {:50} [{}]\n", printable(names),
               std::ranges::find(kKindTitles, event.kind, &Pair::first)->second);
    if (detail >= ListDetail::Descriptions && !event.description.empty()) {
      out.format("       [{}]\n", printable(event.description));
    }
    if (detail == ListDetail::Encodings && !event.encoding.empty()) {
      out.format("       {}{}\n", printable(event.encoding),
                 event.unit.empty() ? "" : ", in " + printable(event.unit));
    }
  }
}

void write_event_list_json(std::span<const events::ListedEvent> events, TextBuffer& out) {
  JsonWriter json(out);
  json.begin_array();
  for (const events::ListedEvent& event : events) {
    json.begin_object();
    for (const auto& [key, text] : fields_of(event)) {
      if (!text.empty()) json.field(key, text);
    }
    json.end_object();
  }
  json.end_array();
  out.put('\n');
}

void write_event_list_csv(std::span<const events::ListedEvent> events, TextBuffer& out) {
  const auto put_line = [&out](const events::ListedEvent& event, std::string_view Pair::* part) {
    for (const Pair& field : fields_of(event)) {
      put_csv_text(out, field.*part);
      out.put(field.first == "description" ? '\n' : ',');
    }
  };
  put_line({}, &Pair::first);
  for (const events::ListedEvent& event : events) put_line(event, &Pair::second);
}

}  // namespace hotline::text
