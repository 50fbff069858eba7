#include "text/listed_events.h"

#include <algorithm>
#include <array>

#include "base/json_writer.h"
#include "base/printable.h"
#include "text/csv.h"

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

void write_text(std::span<const events::ListedEvent> events, ListDetail detail, TextBuffer& out) {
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

void write_json(std::span<const events::ListedEvent> events, TextBuffer& out) {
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

void write_csv(std::span<const events::ListedEvent> events, TextBuffer& out) {
  const auto fields = [](const events::ListedEvent& event) {
    return [&event](auto field) {
      for (const auto& [name, text] : fields_of(event)) field(name, text);
    };
  };
  put_csv_names(out, fields({}));
  for (const events::ListedEvent& event : events) put_csv_values(out, fields(event));
}

}  // namespace

void write_listed_events(std::span<const events::ListedEvent> events, Format format,
                         ListDetail detail, TextBuffer& out) {
  if (format == Format::Text) return write_text(events, detail, out);
  format == Format::Json ? write_json(events, out) : write_csv(events, out);
}

}  // namespace hotline::text
