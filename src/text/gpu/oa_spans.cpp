#include "base/json_writer.h"
#include "base/parallel.h"
#include "text/gpu/counter_writer.h"
#include "text/gpu/oa_heading.h"
#include "text/gpu/oa_report.h"

namespace hotline::text {
namespace {

using gpu::oa::kNoContext;
using gpu::oa::Row;
using gpu::oa::Stretch;

// Each row is written on its own, so that chunks can be rendered side by side.
class RowWriter {
 public:
  RowWriter(const OaView& view, bool with_reports)
      : recording_(view.report.recording),
        format_(view.format),
        with_reports_(with_reports),
        evaluator_(view.report.counters, view.counters),
        counters_(view.counters, view.format) {}

  void write_chunk(size_t chunk, TextBuffer& out) {
    evaluator_.visit(recording_, chunk, with_reports_, [&](const Row& row) {
      if (format_ == Format::Text) write_text(row, out);
      if (format_ == Format::Json) write_json(row, out);
      if (format_ == Format::Csv) write_csv(row, out);
    });
  }

 private:
  std::string_view reason(const Stretch& stretch) const {
    return gpu::oa::report_reason(stretch.first_word,
                                  recording_.device().platform.graphics_version);
  }

  static void put_range(TextBuffer& out, std::optional<uint64_t> first,
                        std::optional<uint64_t> last) {
    if (!first || !last) return out.put("unknown");
    out.put("0x");
    out.hex(*first, 16, '0');
    out.put("-0x");
    out.hex(*last, 16, '0');
  }

  void write_text(const Row& row, TextBuffer& out) {
    const Stretch& stretch = row.stretch();
    if (stretch.is_span) {
      out.put("Time: CPU=");
      put_range(out, recording_.cpu_time(stretch.begin), recording_.cpu_time(stretch.end));
      out.put(" GPU=");
      put_range(out, stretch.first_stamp, stretch.last_stamp);
      out.put("\nhw_id=0x");
      out.hex(stretch.context);
      out.put(stretch.context == kNoContext ? " (idle)" : " ");
    } else {
      out.put(" report");
      out.decimal(stretch.number);
      out.put(" = ");
      out.put(reason(stretch));
    }
    if (stretch.losses > 0) {
      out.format("\nWARNING: Reports were lost {} ({}x).",
                 stretch.is_span ? "in this span" : "after this one", stretch.losses);
    }
    counters_.write(row, out);
    out.put('\n');
  }

  void write_json(const Row& row, TextBuffer& out) {
    const Stretch& stretch = row.stretch();
    out.put(stretch.number == 0 ? "\n" : ",\n");
    JsonWriter json(out);
    json.begin_object();
    if (stretch.is_span) {
      json.field("context", stretch.context);
      json.field("idle", stretch.context == kNoContext);
    } else {
      json.field("reason", reason(stretch));
    }
    json.field("cpu_begin_ns", recording_.cpu_time(stretch.begin));
    json.field("cpu_end_ns", recording_.cpu_time(stretch.end));
    json.field("lost", stretch.losses);
    json.key("counters").begin_object();
    counters_.write(row, out);
    json.end_object();
    if (stretch.is_span && with_reports_) return json.key("reports").begin_array();
    out.put(stretch.is_last ? "}]}" : "}");
  }

  // One kind of row to a table, so that a column can be summed.
  void write_csv(const Row& row, TextBuffer& out) {
    const Stretch& stretch = row.stretch();
    if (stretch.is_span && with_reports_) return;
    out.decimal(stretch.context);
    for (const gpu::oa::Ticks ticks : {stretch.begin, stretch.end}) {
      out.put(',');
      if (const auto time = recording_.cpu_time(ticks)) out.decimal(*time);
    }
    out.put(',');
    stretch.is_span ? out.decimal(stretch.intervals) : out.put(reason(stretch));
    out.put(',');
    out.decimal(stretch.losses);
    counters_.write(row, out);
    out.put('\n');
  }

  const gpu::oa::Recording& recording_;
  Format format_;
  bool with_reports_;
  gpu::oa::Evaluator evaluator_;
  CounterWriter counters_;
};

}  // namespace

void write_oa_spans(const OaView& view, bool with_reports, Output& out) {
  write_oa_heading(
      view, "spans",
      fmt::format("context,cpu_begin_ns,cpu_end_ns,{},lost", with_reports ? "reason" : "reports"),
      out);
  PerWorker<RowWriter> writers;
  out.write_pieces(view.report.recording.chunk_count(), [&](size_t chunk, TextBuffer& piece) {
    writers.local(view, with_reports).write_chunk(chunk, piece);
  });
  if (view.format == Format::Json) out.put("\n]}\n");
}

}  // namespace hotline::text
