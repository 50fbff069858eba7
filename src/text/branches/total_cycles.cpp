#include "text/branches/total_cycles.h"

#include "base/json_arrays.h"
#include "base/printable.h"
#include "text/annotation/columns.h"
#include "text/branches/labels.h"
#include "text/csv.h"
#include "text/report/labels.h"

namespace hotline::text {
namespace {

using analysis::PathRanking;
using analysis::RankedPath;

template <typename Field>
void path_fields(const Profile& profile, const RankedPath& ranked, const LabelStyle& style,
                 Field field) {
  const Function& function = profile.functions[ranked.function];
  const analysis::CodePath& path = ranked.path;
  field("dso", std::string_view(profile.modules[function.module].name));
  field("symbol", function_name(function, style));
  field("start", std::string_view(fmt::format("{:#x}", path.start.value)));
  field("end", std::string_view(fmt::format("{:#x}", path.end.value)));
  field("instructions", path.instructions == 0 ? std::nullopt : std::optional(path.instructions));
  field("runs", path.cycles.runs);
  field("cycles", path.cycles.total);
  field("percent", ranked.percent);
  field("mean_cycles", path.cycles.mean());
  field("cycles_is_lower_bound", path.cycles.is_lower_bound());
  field("ipc", path.pace().ipc());
}

void write_text(const Profile& profile, const PathRanking& ranking, const ReportStyle& style,
                Output& out) {
  std::vector<TextColumn> columns;
  const auto add = [&](std::string title, Align align, auto put_cell) {
    const auto cell = [&, put_cell](size_t row, TextBuffer& text) {
      put_cell(text, ranking.paths[row]);
    };
    columns.push_back({std::move(title), cell, align});
  };
  add("Sampled Cycles%", Align::Right, [](auto& text, auto& it) { put_percent(text, it.percent); });
  add("Sampled Cycles", Align::Right,
      [](auto& text, auto& it) { text.decimal(it.path.cycles.total); });
  add("Avg Cycles%", Align::Right,
      [](auto& text, auto& it) { put_percent(text, it.mean_percent); });
  add("Avg Cycles", Align::Right,
      [](auto& text, auto& it) { put_mean_cycles(text, it.path.cycles); });
  add("[Program Block Range]", Align::Left, [&](TextBuffer& text, const RankedPath& it) {
    text.put('[');
    put_line_or_place(text, profile, it.path.start_location, style.labels);
    text.put(" -> ");
    put_line_or_place(text, profile, it.path.end_location, style.labels);
    text.put(']');
  });
  add("Shared Object", Align::Left, [&](TextBuffer& text, const RankedPath& it) {
    put_printable(text, profile.modules[profile.functions[it.function].module].name);
  });
  add("IPC", Align::Right, [](TextBuffer& text, const RankedPath& it) {
    it.path.pace().ipc() ? put_ipc(text, it.path.pace()) : text.put('-');
  });
  add("Symbol", Align::Ragged, [&](TextBuffer& text, const RankedPath& it) {
    put_function(text, profile.functions[it.function], style.labels);
  });
  const TextTable table(std::move(columns), ranking.paths.size(), style.table);
  if (!style.is_quiet) {
    out.format(
        "# Cycles on paths: {}\n# Entries dropped, because their path cannot have run: {}\n#\n",
        ranking.cycles, ranking.dropped);
    table.write_heading(out);
  }
  table.write_rows(out);
}

void write_json(const Profile& profile, const PathRanking& ranking, const ReportStyle& style,
                Output& out) {
  JsonWriter json(out);
  json.begin_object();
  json.field("cycles", ranking.cycles);
  json.field("dropped_paths", ranking.dropped);
  write_objects(json, "paths", ranking.paths, [&](const RankedPath& ranked) {
    path_fields(profile, ranked, style.labels, field_writer(json));
    out.flush_if_full();
  });
  json.end_object();
  out.put('\n');
}

void write_csv(const Profile& profile, const PathRanking& ranking, const ReportStyle& style,
               Output& out) {
  for (const RankedPath& ranked : ranking.paths) {
    const auto fields = [&](auto field) { path_fields(profile, ranked, style.labels, field); };
    if (&ranked == ranking.paths.data() && !style.is_quiet) put_csv_names(out, fields);
    put_csv_values(out, fields);
    out.flush_if_full();
  }
}

}  // namespace

void write_total_cycles(const Profile& profile, const analysis::PathRanking& ranking, Format format,
                        const ReportStyle& style, Output& out) {
  if (format == Format::Text) return write_text(profile, ranking, style, out);
  (format == Format::Json ? write_json : write_csv)(profile, ranking, style, out);
}

}  // namespace hotline::text
