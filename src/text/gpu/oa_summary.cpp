#include <algorithm>

#include "base/json_writer.h"
#include "base/printable.h"
#include "text/csv.h"
#include "text/gpu/counter_writer.h"
#include "text/gpu/oa_heading.h"
#include "text/gpu/oa_report.h"

namespace hotline::text {
namespace {

using gpu::oa::Counter;
using gpu::oa::Row;

size_t longest_symbol(std::span<const Counter> counters) {
  size_t longest = 0;
  for (const Counter& counter : counters) longest = std::max(longest, counter.symbol.size());
  return longest;
}

std::string_view shown_unit(std::string_view unit) {
  if (unit == "percent") return "%";
  return unit == "hz" ? "Hz" : unit;
}

void write_context_text(const OaView& view, const Row& row, uint64_t spans, TextBuffer& out) {
  const gpu::oa::Stretch& total = row.stretch();
  out.format("\nContext {:#x}{}: spans {}, reports {}", total.context,
             total.context == gpu::oa::kNoContext ? " (idle)" : "", spans, total.intervals);
  out.put(total.losses > 0 ? fmt::format(", and others lost ({}x)\n", total.losses) : "\n");
  const size_t width = longest_symbol(view.counters);
  for (size_t i = 0; i < view.counters.size(); ++i) {
    const formula::Value value = row.value(i);
    const std::string unit = value.is_known() ? printable(shown_unit(view.counters[i].unit)) : "";
    out.format("  {:<{}} {:>20}{}{}\n", printable(view.counters[i].symbol), width,
               counter_text(value), unit.empty() ? "" : " ", unit);
  }
}

}  // namespace

void write_oa_summary(const OaView& view, Output& out) {
  const std::vector<gpu::oa::ContextTotal> totals = view.report.totals_by_context();
  write_oa_heading(view, "contexts", "context,spans,reports,lost", out);
  CounterWriter counters(view.counters, view.format);
  size_t index = 0;
  const auto write_row = [&](const Row& row) {
    const gpu::oa::Stretch& total = row.stretch();
    const uint64_t spans = totals[index++].spans;
    out.flush_if_full();
    if (view.format == Format::Text) return write_context_text(view, row, spans, out);
    if (view.format == Format::Csv) {
      out.format("{},{},{},{}", total.context, spans, total.intervals, total.losses);
    } else {
      out.format(R"({}{{"context":{},"spans":{},"reports":{},"lost":{},"counters":{{)",
                 index == 1 ? "\n" : ",\n", total.context, spans, total.intervals, total.losses);
    }
    counters.write(row, out);
    out.put(view.format == Format::Csv ? "\n" : "}}");
  };
  gpu::oa::Evaluator evaluator(view.report.counters, view.counters);
  for (const gpu::oa::ContextTotal& total : totals) evaluator.add(total.measured, write_row);
  evaluator.flush(write_row);
  if (view.format == Format::Json) out.put("\n]}\n");
}

void write_counter_list(const OaView& view, Output& out) {
  if (view.format == Format::Text) {
    out.put("Available counters:\n");
    const size_t width = longest_symbol(view.counters) + 2;
    for (const Counter& counter : view.counters) {
      out.format("{:<{}}{}\n", printable(counter.symbol) + ':', width, printable(counter.name));
    }
  } else if (view.format == Format::Csv) {
    out.put("symbol,name,unit,description\n");
    for (const Counter& counter : view.counters) {
      put_csv_line(out, counter.symbol, counter.name, counter.unit, counter.description);
    }
  } else {
    JsonWriter json(out);
    json.begin_object();
    json.key("counters").begin_array();
    for (const Counter& counter : view.counters) {
      json.begin_object();
      json.field("symbol", counter.symbol);
      json.field("name", counter.name);
      json.field("unit", counter.unit);
      json.field("description", counter.description);
      json.end_object();
    }
    out.put("]}\n");
  }
}

}  // namespace hotline::text
