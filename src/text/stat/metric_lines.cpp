#include "text/stat/metric_lines.h"

#include <algorithm>
#include <cmath>

#include "base/json_writer.h"
#include "base/printable.h"
#include "text/stat/count_lines.h"

namespace hotline::text {
namespace {

constexpr std::string_view kCgroup = "cgroup";

size_t width_of(const analysis::MetricColumn& column) {
  return std::max<size_t>(20, column.heading.size() + 1);
}

}  // namespace

MetricLines::MetricLines(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
                         const LineStart& start, StatStyle style)
    : metrics_(metrics), style_(std::move(style)), lines_(metrics.lines()) {
  for (const analysis::ShownEvent& event : counts.events()) {
    const size_t size = event.counter->cgroup.size();
    if (size > 0) cgroup_width_ = std::max({cgroup_width_, size, kCgroup.size()});
  }
  for (const analysis::MetricLine& line : lines_) {
    const analysis::CountRow& widest = counts.rows()[std::ranges::max(
        line.rows, {}, [&](uint32_t row) { return counts.rows()[row].cpu_count; })];
    TextBuffer out;
    out.put(start.of_row(widest));
    put_cgroup(counts.events()[widest.event].counter->cgroup, out);
    line_starts_.emplace_back(out.view());
  }
}

void MetricLines::put_cgroup(std::string_view name, TextBuffer& out) const {
  if (cgroup_width_ == 0) return;
  if (style_.format == Format::Text) {
    out.left(printable(name), cgroup_width_ + 1);
  } else if (style_.format == Format::Csv) {
    put_csv_text(out, name, style_.separator);
    out.put(style_.separator);
  } else {
    put_json_pair(out, kCgroup, name);
    out.put(", ");
  }
}

std::string MetricLines::heading() const {
  TextBuffer out;
  put_cgroup(kCgroup, out);
  for (const analysis::MetricColumn& column : metrics_.columns()) {
    if (style_.format == Format::Csv) {
      put_csv_text(out, column.heading, style_.separator);
      out.put(style_.separator);
    } else {
      out.right(printable(column.heading), width_of(column));
      out.put(' ');
    }
  }
  out.put('\n');
  return std::string(out.view());
}

void MetricLines::put_cell(size_t column, std::optional<double> value, TextBuffer& out) const {
  const analysis::MetricColumn& metric = metrics_.columns()[column];
  const int decimals = decimals_of(metric.style);
  if (style_.format == Format::Json) {
    JsonWriter(out).value(metric.heading);
    out.put(" : ");
    value&& std::isfinite(*value) ? out.fixed(*value, 6) : out.put("null");
    out.put(", ");
  } else if (style_.format == Format::Csv) {
    if (value) out.fixed(*value, decimals);
    out.put(style_.separator);
  } else {
    const bool is_percent = metric.style == analysis::MetricStyle::Percent;
    value ? out.fixed(*value, decimals, width_of(metric)) : out.right("n/a", width_of(metric));
    out.put(value && is_percent ? '%' : ' ');
  }
}

void MetricLines::write(const analysis::Figures& figures, std::string_view opening,
                        TextBuffer& out) const {
  std::vector<bool> shown(figures.rows.size());
  for (const uint32_t row : figures.order) shown[row] = true;
  for (size_t index = 0; index < lines_.size(); ++index) {
    const analysis::MetricLine& line = lines_[index];
    if (std::ranges::none_of(line.rows, [&](uint32_t row) { return shown[row]; })) continue;
    out.put(opening);
    out.put(line_starts_[index]);
    for (size_t column = 0; column < line.cells.size(); ++column) {
      put_cell(column, line.cells[column] ? figures.metrics[*line.cells[column]] : std::nullopt,
               out);
    }
    if (style_.format == Format::Json) {
      if (out.view().ends_with(", ")) out.truncate(out.size() - 2);
      out.put('}');
    }
    out.put('\n');
  }
}

}  // namespace hotline::text
