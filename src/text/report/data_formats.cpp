// JSON and CSV, which have the same fields.
#include <cmath>

#include "base/json_arrays.h"
#include "base/printable.h"
#include "text/branches/fields.h"
#include "text/csv.h"
#include "text/report/labels.h"
#include "text/report/report.h"

namespace hotline::text {
namespace {

using analysis::Key;
using analysis::ReportRow;
using analysis::ReportTable;

// Calls field(name, value) for the fields of one key. What is unknown is an empty optional.
template <typename Field>
void key_fields(Key key, const Report& report, const ReportRow& row, Field field) {
  const Profile& profile = report.profile;
  const analysis::Grouping& grouping = report.query.grouping;
  const analysis::Context& context = row.context;
  const auto thread = [&]() -> const Thread& { return profile.threads[context.thread]; };
  const auto file = [&] {
    return known_if(row.code.file.valid(),
                    source_file_name(profile, row.code.file, {.full_source_paths = true}));
  };
  const auto symbol = [&]() -> std::optional<std::string_view> {
    if (!row.code.function.valid()) return std::nullopt;
    return function_name(profile.functions[row.code.function], report.style.labels);
  };
  switch (key) {
    case Key::Event:
      return;
    case Key::Host: {
      const std::string_view host = profile.host_of(context.thread);
      return field("host", known_if(!host.empty(), host));
    }
    case Key::Comm:
      return field("comm", std::string_view(thread().name));
    case Key::Process:
      if (grouping.has(Key::Thread)) return;
      field("pid", known_if(thread().pid >= 0, thread().pid));
      return field("process", std::string_view(thread().process_name));
    case Key::Thread:
      field("pid", known_if(thread().pid >= 0, thread().pid));
      field("tid", known_if(thread().tid >= 0, thread().tid));
      return field("thread", std::string_view(thread().name));
    case Key::Cpu:
      return field("cpu", context.known_cpu());
    case Key::Socket:
      return field("socket", analysis::place_of(key, profile, context.cpu).socket);
    case Key::Die:
    case Key::Core: {
      const std::optional<std::string> label = analysis::place_label(key, profile, context.cpu);
      return field(key == Key::Die ? "die" : "core", std::optional<std::string_view>(label));
    }
    case Key::Node:
      return field("node", analysis::place_of(key, profile, context.cpu).node);
    case Key::Time:
      return field("time_ns", known_if(profile.events[context.event].has_time, context.time));
    case Key::Module:
      return field("dso", std::string_view(profile.modules[row.code.module].name));
    case Key::Function:
      field("symbol", symbol());
      return field("inlined", profile.functions[row.code.function].kind == FunctionKind::Inlined);
    case Key::SourceFile:
      if (grouping.has(Key::SourceLine)) return;
      return field("srcfile", file());
    case Key::SourceLine:
      if (!grouping.has(Key::Function)) field("symbol", symbol());
      field("srcfile", file());
      return field("line", known_if(row.code.line != 0, row.code.line));
    default:
      return branch_key_fields(key, report, row, field);
  }
}

template <typename Field>
void row_fields(const Report& report, const ReportTable& table, const ReportRow& row, Field field) {
  for (const Key key : report.query.grouping.keys) key_fields(key, report, row, field);
  const analysis::Cost& cost = table.costs_of(row)[0];
  const auto percent = [&](const analysis::Weight& weight) {
    return std::round(analysis::percent(weight.period, table.events[0].whole.period) * 1e6) / 1e6;
  };
  field("samples", cost.self.samples);
  field("period", cost.self.period);
  field("percent", percent(cost.self));
  if (report.flows != nullptr) ipc_fields(report.flow_of(row), field);
  if (!report.query.totals) return;
  field("total_samples", cost.total.samples);
  field("total_period", cost.total.period);
  field("total_percent", percent(cost.total));
}

void write_json_paths(const Report& report, size_t table, size_t row, JsonWriter& json,
                      Piece& piece) {
  json.key("paths").begin_array();
  if (report.has_graph(table, row)) {
    const analysis::CallTree tree = report.graphs->graph(table, row);
    for (const uint32_t node : analysis::heaviest_endings(tree, report.graphs->min_period(table),
                                                          report.style.graph.limit)) {
      json.begin_object();
      write_values(json, "functions", analysis::path_to(tree, node), [&](FunctionId function) {
        return function_name(report.profile.functions[function], report.style.labels);
      });
      json.field("samples", tree.nodes[node].ending.samples);
      json.field("period", tree.nodes[node].ending.period);
      json.end_object();
      piece.bound_size();
    }
  }
  json.end_array();
}

void write_json_rows(const Report& report, size_t index, Output& out) {
  const ReportTable& table = report.tables[index];
  write_in_pieces(report, index, out, [&](size_t row, Piece& piece) {
    piece.put(row == 0 ? "\n" : ",\n");
    JsonWriter json(piece);
    json.begin_object();
    row_fields(report, table, table.rows[row], field_writer(json));
    if (report.graphs != nullptr) write_json_paths(report, index, row, json, piece);
    json.end_object();
  });
}

// The names of the fields come with a row. A report may have none, so they come from a blank one.
void write_csv_heading(const Report& report, Output& out) {
  Profile blank;
  blank.locations.add({.module = blank.modules.add({}), .function = blank.functions.add({})});
  const analysis::Code code{.module = {}, .function = {}};
  const analysis::BranchTraits branch{.from = code, .from_address = {}, .to_address = {}};
  const ReportRow row{.context = {.thread = blank.threads.add({}), .event = blank.events.add({})},
                      .code = code,
                      .branch = &branch};
  ReportTable table;
  table.events.emplace_back();
  table.costs.push_back({});
  const Table<FunctionId, analysis::FunctionFlow> flows(1);
  out.put("event");
  row_fields({blank,
              report.query,
              {},
              nullptr,
              report.style,
              nullptr,
              report.flows != nullptr ? &flows : nullptr},
             table, row, [&](std::string_view name, const auto&) { out.format(",{}", name); });
  out.put('\n');
}

}  // namespace

void write_report_json(const Report& report, std::span<const std::string> verdict, Output& out) {
  JsonWriter json(out);
  json.begin_object();
  const Diagnostics& told = report.profile.diagnostics;
  json.field("lost_samples", known_if(told.tells_losses, told.lost_samples));
  json.key("warnings").begin_array();
  for (const std::string& line : report.profile.diagnostics.warnings) json.value(line);
  for (const std::string& line : verdict) json.value(line);
  json.end_array();
  json.key("events").begin_array();
  for (size_t index = 0; index < report.tables.size(); ++index) {
    const analysis::ReportEvent& totals = report.tables[index].events[0];
    const Event& event = report.profile.events[totals.id];
    json.begin_object();
    json.field("name", event.name);
    json.field("unit", std::string_view(event.unit == EventUnit::Nanoseconds ? "ns" : "count"));
    json.field("samples", totals.whole.samples);
    json.field("period", totals.whole.period);
    json.key("rows").begin_array();
    write_json_rows(report, index, out);
    json.end_array();
    json.end_object();
  }
  json.end_array();
  json.end_object();
  out.put('\n');
}

void write_report_csv(const Report& report, Output& out) {
  if (!report.style.is_quiet) write_csv_heading(report, out);
  for (size_t index = 0; index < report.tables.size(); ++index) {
    const ReportTable& table = report.tables[index];
    write_in_pieces(report, index, out, [&](size_t row, TextBuffer& piece) {
      put_csv_text(piece, report.profile.events[table.events[0].id].name);
      row_fields(report, table, table.rows[row], [&](std::string_view, const auto& value) {
        piece.put(',');
        put_csv(piece, value);
      });
      piece.put('\n');
    });
  }
}

}  // namespace hotline::text
