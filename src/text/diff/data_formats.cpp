// JSON and CSV, which have the same fields.
#include <cmath>

#include "base/json_arrays.h"
#include "base/output_rows.h"
#include "text/csv.h"
#include "text/diff/diff.h"

namespace hotline::text {
namespace {

using analysis::Change;
using analysis::Key;
using analysis::PathChange;
using analysis::RowChange;

constexpr size_t kRowsPerPiece = 1024;

template <typename Field>
void change_fields(const Change& change, Field field) {
  field("before", change.before);
  field("after", change.after);
  field("change", change.change());
  field("low", change.low());
  field("high", change.high());
  field("significant", change.is_significant());
  field("ratio", change.ratio());
}

template <typename Field>
void fields_of(const Diff& diff, const RowChange& row, Field field) {
  const analysis::RowLabel& label = row.label;
  const analysis::Grouping& grouping = diff.grouping;
  field("name", std::string_view(row_name(label, grouping)));
  if (grouping.has(Key::Comm)) field("comm", label.comm);
  if (grouping.has(Key::Thread)) field("tid", label.tid);
  if (grouping.has(Key::Cpu)) field("cpu", label.cpu);
  if (grouping.has(Key::Module)) field("dso", label.module);
  if (grouping.has(Key::Function)) field("symbol", label.function);
  if (grouping.needs_source()) field("srcfile", known_if(!label.file.empty(), label.file));
  if (grouping.has(Key::SourceLine)) field("line", known_if(label.line != 0, label.line));
  change_fields(row.self, field);
  if (!diff.comparison.has_totals) return;
  change_fields(row.total, [&](std::string_view name, const auto& value) {
    field(std::string("total_").append(name), value);
  });
}

template <typename Field>
void fields_of(const Diff& diff, const PathChange& path, Field field) {
  const analysis::Matching& matching = diff.comparison.matching;
  const analysis::MatchedFunction& function = matching.functions[path.function];
  const Change& cycles = path.cycles;
  field("name", std::string_view(path.part.empty() ? function.name : path.part));
  field("dso", std::string_view(matching.modules[function.module].name));
  field("start", path.start);
  field("end", path.end);
  field("timings_before", path.timings_before);
  field("timings_after", path.timings_after);
  field("before", known_if(path.timings_before > 0, cycles.before));
  field("after", known_if(path.timings_after > 0, cycles.after));
  field("change", known_if(path.is_on_both_sides(), cycles.change()));
  field("low", known_if(std::isfinite(cycles.margin), cycles.low()));
  field("high", known_if(std::isfinite(cycles.margin), cycles.high()));
  field("significant", cycles.is_significant());
  field("ratio", path.is_on_both_sides() ? cycles.ratio() : std::nullopt);
}

template <typename Row, typename Render>
void write_each(const std::vector<Row>& rows, Output& out, Render render) {
  write_rows(out, rows.size(), kRowsPerPiece, [&](size_t begin, size_t end, TextBuffer& text) {
    for (size_t row = begin; row < end; ++row) render(rows[row], text);
  });
}

template <typename Row>
void write_json_rows(const Diff& diff, const std::vector<Row>& rows, Output& out) {
  write_each(rows, out, [&](const Row& row, TextBuffer& text) {
    text.put(&row == rows.data() ? "\n" : ",\n");
    JsonWriter json(text);
    json.begin_object();
    fields_of(diff, row, field_writer(json));
    json.end_object();
  });
}

template <typename Row>
void write_csv_rows(const Diff& diff, const std::vector<Row>& rows, Output& out) {
  const auto fields = [&](const Row& row) {
    return [&](auto field) { fields_of(diff, row, field); };
  };
  if (!rows.empty() && !diff.style.is_quiet) put_csv_names(out, fields(rows[0]));
  write_each(rows, out,
             [&](const Row& row, TextBuffer& text) { put_csv_values(text, fields(row)); });
}

}  // namespace

void write_diff_json(const Diff& diff, std::span<const std::string> warnings, Output& out) {
  const analysis::Comparison& comparison = diff.comparison;
  JsonWriter json(out);
  json.begin_object();
  json.field("event", diff.event.name);
  json.field("unit", std::string_view(diff.event.unit == EventUnit::Nanoseconds ? "ns" : "count"));
  json.field("runs_before", comparison.runs_before);
  json.field("runs_after", comparison.runs_after);
  json.field("noise",
             std::string_view(comparison.has_repeats() ? "between runs" : "sampling only"));
  write_values(json, "warnings", warnings);
  json.key("whole").begin_object();
  change_fields(comparison.whole, field_writer(json));
  json.end_object();
  if (!diff.style.only_paths) {
    json.key("functions").begin_array();
    write_json_rows(diff, comparison.rows, out);
    json.end_array();
  }
  if (comparison.paths) {
    json.key("paths").begin_array();
    write_json_rows(diff, *comparison.paths, out);
    json.end_array();
  }
  json.end_object();
  out.put('\n');
}

void write_diff_csv(const Diff& diff, Output& out) {
  if (diff.style.only_paths) return write_csv_rows(diff, *diff.comparison.paths, out);
  write_csv_rows(diff, diff.comparison.rows, out);
}

}  // namespace hotline::text
