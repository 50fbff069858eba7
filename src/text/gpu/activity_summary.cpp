#include "text/gpu/activity_summary.h"

#include <algorithm>
#include <cmath>

#include "base/json_arrays.h"
#include "base/printable.h"
#include "profile/seconds.h"

namespace hotline::text {
namespace {

using gpu::SeriesSummary;

constexpr size_t kWidestName = 44;

void put_plot(const SeriesSummary& one, TextBuffer& out) {
  constexpr std::string_view kBars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (!one.plot.empty()) out.put("  ");
  for (const std::optional<double>& height : one.plot) {
    out.put(height ? kBars[std::lround(*height * (std::size(kBars) - 1))] : " ");
  }
}

void write_text(const gpu::Activity& activity, const gpu::Summary& summary, TextBuffer& out) {
  out.format("{}, {:.3f} s\n", activity.source, in_seconds(summary.duration));
  size_t name_width = 0;
  size_t unit_width = 4;
  for (const SeriesSummary& one : summary.series) {
    name_width = std::max(name_width, std::min(one.series->name.size(), kWidestName));
    unit_width = std::max(unit_width, std::min(one.series->unit.size(), kWidestName));
  }
  const std::string* device = nullptr;
  for (const SeriesSummary& one : summary.series) {
    if (device == nullptr || *device != one.series->device) {
      device = &one.series->device;
      out.format("\n{}\n  {:<{}} {:>10} {:>10} {:>10}\n", printable(*device), "", name_width, "min",
                 "max", "mean");
    }
    out.format("  {:<{}} {:10.2f} {:10.2f} {:10.2f}", printable(one.series->name), name_width,
               one.min, one.max, one.mean);
    if (!one.plot.empty() || !one.series->unit.empty()) out.put(' ');
    out.left(printable(one.series->unit), one.plot.empty() ? 0 : unit_width);
    put_plot(one, out);
    out.put('\n');
  }
}

void write_json(const gpu::Activity& activity, const gpu::Summary& summary, TextBuffer& out) {
  JsonWriter json(out);
  json.begin_object();
  json.field("source", activity.source);
  json.field("duration_s", in_seconds(summary.duration));
  write_values(json, "notes", activity.notes);
  json.key("series").begin_array();
  for (const SeriesSummary& one : summary.series) {
    json.begin_object();
    json.field("name", one.series->name);
    json.field("unit", one.series->unit);
    json.field("min", one.min);
    json.field("max", one.max);
    json.field("mean", one.mean);
    json.field("device", one.series->device);
    json.field("pid", one.series->pid);
    json.field("samples", one.series->readings.size());
    json.field("resolution_s", in_seconds(one.series->resolution));
    json.end_object();
  }
  out.put("]}\n");
}

void write_csv(const gpu::Summary& summary, TextBuffer& out) {
  out.put("name,unit,min,max,mean,device,pid,duration_s\n");
  for (const SeriesSummary& one : summary.series) {
    put_csv_text(out, one.series->name);
    out.put(',');
    put_csv_text(out, one.series->unit);
    out.format(",{},{},{},", one.min, one.max, one.mean);
    put_csv_text(out, one.series->device);
    out.put(',');
    if (one.series->pid) out.decimal(*one.series->pid);
    out.format(",{}\n", in_seconds(summary.duration));
  }
}

}  // namespace

void write_activity_summary(const gpu::Activity& activity, const gpu::Summary& summary,
                            Format format, TextBuffer& out) {
  if (format == Format::Text) write_text(activity, summary, out);
  if (format == Format::Json) write_json(activity, summary, out);
  if (format == Format::Csv) write_csv(summary, out);
}

}  // namespace hotline::text
