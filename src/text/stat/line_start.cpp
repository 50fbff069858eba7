#include "text/stat/line_start.h"

#include <algorithm>
#include <array>

#include "base/json_writer.h"
#include "base/printable.h"
#include "profile/ids.h"

namespace hotline::text {
namespace {

using analysis::AggregationMode;

constexpr size_t kTimeWidth = 16;
constexpr size_t kThreadNameWidth = 16;

struct ModeColumn {
  std::string_view name;
  size_t width;
};

// By AggregationMode.
constexpr auto kModeColumns = std::to_array<ModeColumn>({
    {"", 0},
    {"socket", 6},
    {"die", 12},
    {"cluster", 20},
    {"cache", 22},
    {"core", 15},
    {"node", 6},
    {"cpu", 10},
    {"thread", 25},
});

const ModeColumn& column_of(AggregationMode mode) {
  return kModeColumns[static_cast<size_t>(mode)];
}

}  // namespace

void put_json_pair(TextBuffer& out, std::string_view key, std::string_view text) {
  JsonWriter(out).value(key);
  out.put(" : ");
  JsonWriter(out).value(text);
}

LineStart::LineStart(const analysis::CountTable& counts, StatStyle style)
    : counts_(counts), style_(std::move(style)), label_width_(column_of(counts.mode()).width) {
  if (counts.mode() == AggregationMode::Thread) return;
  for (const auto& aggregate : counts.aggregates()) {
    label_width_ = std::max(label_width_, aggregate.label.size());
  }
}

std::string LineStart::at_time(uint64_t nanos) const {
  const uint64_t seconds = nanos / kNanosPerSecond;
  const uint64_t rest = nanos % kNanosPerSecond;
  if (style_.format == Format::Json)
    return fmt::format(R"({{"interval" : {}.{:09}, )", seconds, rest);
  return fmt::format("{:6}.{:09}{}", seconds, rest,
                     style_.format == Format::Csv ? style_.separator : " ");
}

std::string LineStart::of_totals(bool after_intervals) const {
  if (style_.format == Format::Json) return "{";
  if (style_.format == Format::Text || !after_intervals || !style_.marks_summary) return "";
  return fmt::format("{:>{}}{}", "summary", kTimeWidth, style_.separator);
}

std::string LineStart::of_row(const analysis::CountRow& row) const {
  if (counts_.mode() == AggregationMode::Global) return "";
  const auto& [id, label] = counts_.aggregates()[row.aggregate];
  const bool has_cpu_count = analysis::needs_topology(counts_.mode());
  TextBuffer out;
  if (style_.format == Format::Json) {
    put_json_pair(out, column_of(id.mode).name, id.cpu ? std::to_string(*id.cpu) : label);
    if (has_cpu_count) out.format(R"(, "aggregate-number" : {})", row.cpu_count);
    out.put(", ");
  } else if (style_.format == Format::Csv) {
    put_csv_text(out, label, style_.separator);
    if (has_cpu_count) out.format("{}{}", style_.separator, row.cpu_count);
    out.put(style_.separator);
  } else {
    const std::string shown = printable(label);
    const size_t dash = id.task ? std::min(shown.rfind('-'), kThreadNameWidth) : kThreadNameWidth;
    out.left(std::string(kThreadNameWidth - dash, ' ') + shown, label_width_);
    if (has_cpu_count) out.format(" {:4}", row.cpu_count);
    out.put(' ');
  }
  return std::string(out.view());
}

std::string LineStart::heading(bool with_time) const {
  const AggregationMode mode = counts_.mode();
  const bool csv = style_.format == Format::Csv;
  const std::string separator = csv ? style_.separator : " ";
  std::string text = !with_time ? "" : (csv ? " time" : "#           time") + separator;
  if (mode == AggregationMode::Global) return text;
  std::string_view name = column_of(mode).name;
  if (mode == AggregationMode::Thread) name = csv ? "comm-pid" : "            comm-pid";
  if (mode == AggregationMode::Cpu && !csv) name = "CPU";
  text += fmt::format("{:{}}{}", name, csv ? name.size() : label_width_, separator);
  return analysis::needs_topology(mode) ? text + "cpus" + separator : text;
}

}  // namespace hotline::text
