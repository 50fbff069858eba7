#include "text/gpu/oa_heading.h"

#include "base/json_arrays.h"
#include "base/printable.h"

namespace hotline::text {
namespace {

using gpu::oa::Contents;
using gpu::oa::Counter;
using gpu::oa::Report;

void write_ranges(const Contents& contents, TextBuffer& out) {
  const auto range = [&](std::string_view title, uint64_t first, uint64_t last) {
    out.format("{:<39}0x{:016x}-0x{:016x}\n", title, first, last);
  };
  if (!contents.correlations.empty()) {
    const auto& first = contents.correlations.front();
    const auto& last = contents.correlations.back();
    range("Timestamp correlation CPU range:", first.cpu_nanos, last.cpu_nanos);
    range("Timestamp correlation GPU range (64b):", first.gpu_ticks, last.gpu_ticks);
    range("Timestamp correlation GPU range (32b):", first.gpu_ticks & UINT32_MAX,
          last.gpu_ticks & UINT32_MAX);
  }
  if (contents.reports == 0) return;
  const int shift = contents.device.platform.timestamp_shift();
  range("OA data timestamp range:", contents.first_stamp >> shift, contents.last_stamp >> shift);
  range("OA raw data timestamp range:", contents.first_stamp, contents.last_stamp);
}

void write_text(const Report& report, TextBuffer& out) {
  const Contents& contents = report.recording.contents();
  const gpu::oa::Device& device = contents.device;
  out.format("Recorded on device={:#x}({}) graphics_ver={}\n", device.record.pci_id,
             device.platform.codename, device.platform.graphics_version);
  out.format("Metric used : {} ({}) uuid={}\n", printable(device.set_symbol()),
             report.set ? printable(report.set->name) : "no definitions",
             printable(report.set ? report.set->guid : device.set_guid()));
  out.format("Reports: {}\nContext switches: {}\nTimestamp correlation points: {}\n",
             contents.reports, contents.spans, contents.correlations.size());
  write_ranges(contents, out);
  if (report.has_other_guid()) {
    out.put(
        "WARNING: Recording used a different HW configuration.\n"
        "WARNING: This could lead to inconsistent counter values.\n");
  }
  if (contents.lost_reports + contents.lost_buffers > 0) {
    out.format("WARNING: Data was lost: {} report-lost and {} buffer-lost records.\n",
               contents.lost_reports, contents.lost_buffers);
  }
}

void write_json(const OaView& view, std::string_view list_key, TextBuffer& out) {
  const Contents& contents = view.report.recording.contents();
  const gpu::oa::Device& device = contents.device;
  JsonWriter json(out);
  json.begin_object();
  json.field("driver", device.driver == gpu::oa::Driver::I915 ? "i915" : "xe");
  json.field("pci_id", device.record.pci_id);
  json.field("platform", device.platform.codename);
  json.field("metric_set", device.set_symbol());
  json.field("guid", device.set_guid());
  json.field("timestamp_hz", device.record.timestamp_hz);
  json.field("report_count", contents.reports);
  json.field("lost_reports", contents.lost_reports);
  json.field("lost_buffers", contents.lost_buffers);
  write_values(json, "notes", view.report.notes(true));
  json.key("units").begin_object();
  for (const Counter& counter : view.counters) json.field(counter.symbol, counter.unit);
  json.end_object();
  json.key(list_key).begin_array();
}

}  // namespace

void write_oa_heading(const OaView& view, std::string_view list_key, std::string_view csv_columns,
                      TextBuffer& out) {
  if (view.format == Format::Text) return write_text(view.report, out);
  if (view.format == Format::Json) return write_json(view, list_key, out);
  out.put(csv_columns);
  for (const Counter& counter : view.counters) {
    out.put(',');
    put_csv_text(out, counter.symbol);
  }
  out.put('\n');
}

}  // namespace hotline::text
