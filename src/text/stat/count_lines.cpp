#include "text/stat/count_lines.h"

#include <algorithm>
#include <cmath>

#include "base/json_writer.h"
#include "base/printable.h"

namespace hotline::text {
namespace {

using analysis::MetricStyle;
using events::Availability;

constexpr size_t kCountWidth = 18;
constexpr size_t kNameWidth = 32;
constexpr size_t kUncountedNameWidth = 25;
constexpr size_t kMetricWidth = 35;
constexpr size_t kMetricValueWidth = 8;
constexpr int kJsonDecimals = 6;

std::string_view reason_of(Availability availability) {
  if (availability == Availability::Available) return "<not counted>";
  return availability == Availability::NotPermitted ? "<not permitted>" : "<not supported>";
}

std::string with_commas(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  for (size_t at = std::min(text.find('.'), text.size()); at > 3;) text.insert(at -= 3, ",");
  return text;
}

}  // namespace

int decimals_of(MetricStyle style) {
  return style == MetricStyle::Fine || style == MetricStyle::Rate ? 3 : 2;
}

CountLines::CountLines(const analysis::CountTable& counts, const analysis::MetricTable& metrics,
                       const LineStart& start, StatStyle style)
    : counts_(counts),
      metrics_(metrics),
      style_(std::move(style)),
      has_cgroups_(counts.has_cgroups()) {
  for (const auto& event : counts.events()) {
    unit_width_ = std::max(unit_width_, event.counter->event.unit.size());
  }
  for (const auto& event : counts.events()) {
    event_texts_.push_back(event_text(event, kNameWidth));
    uncounted_event_texts_.push_back(event_text(event, kUncountedNameWidth));
  }
  for (const auto& row : counts.rows()) row_starts_.push_back(start.of_row(row));
  for (const auto& column : metrics.columns()) metric_names_.push_back(escaped(column.name));
  for (const char* const name : {"/sec", "K/sec", "M/sec", "G/sec"})
    rate_names_.push_back(escaped(name));
}

std::string CountLines::escaped(std::string_view text) const {
  if (style_.format == Format::Text) return printable(text);
  TextBuffer out;
  if (style_.format == Format::Csv) {
    put_csv_text(out, text, style_.separator);
  } else {
    JsonWriter(out).value(text);
  }
  return std::string(out.view());
}

std::string CountLines::event_text(const analysis::ShownEvent& event, size_t name_width) const {
  const std::string unit = escaped(event.counter->event.unit);
  const std::string name = escaped(event.name);
  const std::string cgroup = escaped(event.counter->cgroup);
  if (style_.format == Format::Text) {
    return fmt::format(" {:{}} {:{}}{}", unit, unit_width_, name, name_width,
                       has_cgroups_ ? " " + cgroup : "");
  }
  if (style_.format == Format::Csv) {
    return fmt::format("{0}{1}{0}{2}{3}", style_.separator, unit, name,
                       has_cgroups_ ? style_.separator + cgroup : "");
  }
  return fmt::format(R"(", "unit" : {}, "event" : {}{})", unit, name,
                     has_cgroups_ ? R"(, "cgroup" : )" + cgroup : "");
}

std::string CountLines::heading() const {
  return fmt::format("{:>{}} {:>{}} events\n", "counts", kCountWidth, "unit", unit_width_);
}

void CountLines::write(const analysis::Figures& figures, std::string_view opening,
                       TextBuffer& out) const {
  std::vector<ShownMetric> shown;
  for (const uint32_t row : figures.order) {
    shown.clear();
    for (const uint32_t cell : metrics_.cells_of_row(row)) {
      const uint32_t column = metrics_.cells()[cell].column;
      ShownMetric metric{figures.metrics[cell], metrics_.columns()[column].style,
                         metric_names_[column]};
      if (!metric.value && metric.style != MetricStyle::Chosen) continue;
      for (size_t step = 1;
           metric.style == MetricStyle::Rate && *metric.value > 1000 && step < rate_names_.size();
           ++step) {
        *metric.value /= 1000;
        metric.name = rate_names_[step];
      }
      shown.push_back(metric);
    }
    const Line line{opening, row, figures.rows[row], shown};
    out.put(opening);
    out.put(row_starts_[row]);
    if (style_.format == Format::Text) {
      write_human(line, out);
    } else if (style_.format == Format::Csv) {
      write_csv(line, out);
    } else {
      write_json(line, out);
    }
  }
}

// The count, with its unit, event and cgroup.
void CountLines::put_count(const Line& line, TextBuffer& out) const {
  const uint32_t index = counts_.rows()[line.row].event;
  const analysis::ShownEvent& event = counts_.events()[index];
  const size_t width = style_.format == Format::Text ? kCountWidth : 0;
  if (!line.figure.count) {
    out.right(reason_of(event.availability), width);
    out.put(uncounted_event_texts_[index]);
    return;
  }
  const double scale = event.counter->event.scale;
  const double value = *line.figure.count * scale;
  const int decimals = style_.format == Format::Json ? kJsonDecimals
                       : scale == std::floor(scale)  ? 0
                                                     : 2;
  if (style_.big_numbers && style_.format == Format::Text) {
    out.right(with_commas(value, decimals), width);
  } else {
    out.fixed(value, decimals, width);
  }
  out.put(event_texts_[index]);
}

void CountLines::write_human(const Line& line, TextBuffer& out) const {
  const size_t count_start = out.size();
  put_count(line, out);
  const size_t indent = row_starts_[line.row].size() + out.size() - count_start;
  const auto put_metric = [&out](const ShownMetric& metric) {
    out.put(" # ");
    const bool has_sign =
        metric.style == MetricStyle::Percent || metric.style == MetricStyle::Ratio;
    if (metric.value) {
      out.fixed(*metric.value, decimals_of(metric.style), kMetricValueWidth - (has_sign ? 1 : 0));
    } else {
      out.right("n/a", kMetricValueWidth);
    }
    if (has_sign) out.put(metric.style == MetricStyle::Percent ? '%' : ' ');
    out.put(' ');
    out.put(metric.name);
  };
  const size_t metric_end = out.size() + kMetricWidth;
  if (!line.metrics.empty()) put_metric(line.metrics[0]);
  if (out.size() < metric_end) out.repeat(' ', metric_end - out.size());
  if (line.figure.noise.value_or(0) != 0) out.format("  ( +-{:6.2f}% )", *line.figure.noise);
  if (line.figure.running != line.figure.enabled)
    out.format("  ({:.2f}%)", line.figure.percent_running());
  out.put('\n');
  for (size_t i = 1; i < line.metrics.size(); ++i) {
    out.put(line.opening);
    out.left(row_starts_[line.row], indent);
    put_metric(line.metrics[i]);
    out.put('\n');
  }
}

void CountLines::write_csv(const Line& line, TextBuffer& out) const {
  const std::string_view separator = style_.separator;
  const auto put_metric = [&](const ShownMetric& metric) {
    out.put(separator);
    if (metric.value) out.fixed(*metric.value, decimals_of(metric.style));
    out.put(separator);
    out.put(metric.name);
    out.put('\n');
  };
  put_count(line, out);
  if (style_.has_variance) {
    out.put(separator);
    if (line.figure.noise) out.format("{:.2f}%", *line.figure.noise);
  }
  out.put(separator);
  out.decimal(line.figure.running);
  out.put(separator);
  out.fixed(line.figure.percent_running(), 2);
  put_metric(line.metrics.empty() ? ShownMetric() : line.metrics[0]);
  // A further metric stands in the same two columns, on a line that has no count.
  const int skipped = 4 + (has_cgroups_ ? 1 : 0) + (style_.has_variance ? 1 : 0);
  for (size_t i = 1; i < line.metrics.size(); ++i) {
    out.put(line.opening);
    out.put(row_starts_[line.row]);
    for (int column = 0; column < skipped; ++column) out.put(separator);
    put_metric(line.metrics[i]);
  }
}

void CountLines::write_json(const Line& line, TextBuffer& out) const {
  const auto put_number = [&out](std::optional<double> number, int decimals) {
    number&& std::isfinite(*number) ? out.fixed(*number, decimals) : out.put("null");
  };
  const auto put_metric = [&](const ShownMetric& metric) {
    out.put(R"("metric-value" : )");
    put_number(metric.value, kJsonDecimals);
    out.put(R"(, "metric-unit" : )");
    out.put(metric.name);
    out.put("}\n");
  };
  out.put(R"("counter-value" : ")");
  put_count(line, out);
  if (style_.has_variance) {
    out.put(R"(, "variance" : )");
    put_number(line.figure.noise, 2);
  }
  out.put(R"(, "event-runtime" : )");
  out.decimal(line.figure.running);
  out.put(R"(, "pcnt-running" : )");
  out.fixed(line.figure.percent_running(), 2);
  out.put(", ");
  // perf's way to say that the event has no metric.
  put_metric(line.metrics.empty() ? ShownMetric{.value = 0, .name = R"("")"} : line.metrics[0]);
  for (size_t i = 1; i < line.metrics.size(); ++i) {
    out.put(line.opening);
    out.put(row_starts_[line.row]);
    const std::string& cgroup = counts_.events()[counts_.rows()[line.row].event].counter->cgroup;
    if (has_cgroups_) out.format(R"("cgroup" : {}, )", escaped(cgroup));
    put_metric(line.metrics[i]);
  }
}

}  // namespace hotline::text
