#include <fmt/format.h>

#include <algorithm>

#include "base/printable.h"
#include "base/words.h"
#include "text/branches/labels.h"
#include "text/report/call_graph.h"
#include "text/report/labels.h"
#include "text/report/report.h"

namespace hotline::text {
namespace {

using analysis::Field;
using analysis::Key;
using analysis::Measure;
using analysis::ReportTable;

constexpr size_t kShareWidth = 8;
constexpr size_t kCountWidth = 12;
constexpr size_t kLevelIndent = 3;

std::string_view title(Measure measure, bool has_totals) {
  if (measure == Measure::TotalShare) return "Children";
  if (measure == Measure::SelfShare) return has_totals ? "Self" : "Overhead";
  return measure == Measure::Samples ? "Samples" : "Period";
}

// A figure for each event of the table.
TextColumn measure_column(Measure measure, const Report& report, const ReportTable& table) {
  const bool is_share = measure == Measure::TotalShare || measure == Measure::SelfShare;
  const size_t width = is_share ? kShareWidth : kCountWidth;
  const size_t digits = report.style.table.separator.empty() ? width - 1 : 0;
  const auto cell = [&table, measure, is_share, digits](size_t row, TextBuffer& out) {
    const std::span<const analysis::Cost> costs = table.costs_of(table.rows[row]);
    for (size_t i = 0; i < costs.size(); ++i) {
      const uint64_t amount = analysis::amount(costs[i], measure);
      out.put(' ');
      if (is_share) {
        put_percent(out, analysis::percent(amount, table.events[i].whole.period), digits);
      } else {
        out.decimal(amount, digits);
      }
    }
  };
  return {std::string(title(measure, report.query.totals.has_value())), cell, Align::Right,
          width * table.events.size()};
}

std::vector<TextColumn> columns(const Report& report, const ReportTable& table) {
  std::vector<TextColumn> columns;
  for (const Field& field : report.style.columns) {
    if (const Measure* measure = std::get_if<Measure>(&field)) {
      columns.push_back(measure_column(*measure, report, table));
    } else if (!report.query.is_hierarchy) {
      columns.push_back(
          key_column(std::get<Key>(field), report.profile, table, report.style.labels));
    }
  }
  if (report.flows != nullptr) columns.push_back(ipc_column(report, table));
  return columns;
}

// A hierarchy has one column for all figures and one for all keys, so that a row can move to the
// right by its level.
std::vector<TextColumn> hierarchy_columns(const Report& report, const ReportTable& table) {
  std::vector<TextColumn> levels;
  std::string keys_title;
  for (const Key key : report.query.grouping.keys) {
    levels.push_back(key_column(key, report.profile, table, report.style.labels));
    keys_title += fmt::format("{}{}", keys_title.empty() ? "" : " / ", trim(levels.back().title));
  }
  const size_t depth = levels.size() - 1;

  const std::vector<TextColumn> measures = columns(report, table);
  std::string figures_title(kLevelIndent * depth, ' ');
  for (const TextColumn& measure : measures) {
    if (&measure != measures.data()) figures_title += "  ";
    figures_title += fmt::format("{:>{}}", measure.title, measure.width);
  }
  const auto figures = [&table, measures](size_t row, TextBuffer& out) {
    out.repeat(' ', kLevelIndent * table.rows[row].level);
    for (const TextColumn& measure : measures) {
      if (&measure != measures.data()) out.put("  ");
      measure.cell(row, out);
    }
  };
  const auto label = [&table, levels](size_t row, TextBuffer& out) {
    out.repeat(' ', kLevelIndent * table.rows[row].level);
    levels[table.rows[row].level].cell(row, out);
  };
  return {{figures_title, figures, Align::Left, figures_title.size()},
          {keys_title, label, Align::Ragged, keys_title.size()}};
}

std::string subject(const Report& report, const ReportTable& table) {
  std::vector<std::string_view> names;
  names.reserve(table.events.size());
  for (const auto& event : table.events) names.emplace_back(report.profile.events[event.id].name);
  std::string text = fmt::format("{}", fmt::join(names, ", "));
  const Event& first = report.profile.events[table.events[0].id];
  if (names.size() > 1 && first.group_leader.valid()) {
    const bool is_named = !first.group_name.empty() && first.group_name != "{anon_group}";
    text = fmt::format("{} {{ {} }}", is_named ? first.group_name : "anon group", text);
  }
  text = fmt::format("{} '{}'", names.size() > 1 ? "events" : "event", text);
  const std::string& slices = report.style.time_slices;
  return slices.empty() ? text : fmt::format("{} (time slices: {})", text, slices);
}

void write_graph(const Report& report, size_t index, size_t row, Piece& out) {
  const ReportTable& table = report.tables[index];
  if (report.histories != nullptr) {
    const analysis::History history = report.histories->history(index, row);
    return write_call_graph({report.profile, history.tree, report.style,
                             table.events[0].whole.period, 0, FunctionId::none(), history.steps},
                            out);
  }
  const bool begins_with_function = report.query.grouping.keys.front() == Key::Function;
  write_call_graph({report.profile, report.graphs->graph(index, row), report.style,
                    table.events[0].whole.period, report.graphs->min_period(index),
                    begins_with_function ? table.rows[row].code.function : FunctionId::none()},
                   out);
}

void write_table(const Report& report, size_t index, Output& out) {
  const ReportTable& table = report.tables[index];
  const TextTable text((report.query.is_hierarchy ? hierarchy_columns : columns)(report, table),
                       table.rows.size(), report.style.table);
  if (!report.style.is_quiet) {
    analysis::Weight whole;
    for (const auto& event : table.events) whole += event.whole;
    write_sample_totals(out, subject(report, table), whole);
    text.write_heading(out);
  }
  write_in_pieces(report, index, out, [&](size_t row, Piece& piece) {
    text.write_row(row, piece);
    if (report.has_graph(index, row)) write_graph(report, index, row, piece);
  });
  out.put("\n\n");
}

}  // namespace

void write_report_text(const Report& report, Output& out) {
  if (!report.style.is_quiet) {
    out.put("#\n");
    for (const std::string& constant : report.style.constants) {
      out.format("# {}\n", printable(constant));
    }
    const Diagnostics& told = report.profile.diagnostics;
    out.format("#\n# Total Lost Samples: {}\n#\n",
               told.tells_losses ? std::to_string(told.lost_samples) : "unknown");
  }
  for (size_t index = 0; index < report.tables.size(); ++index) write_table(report, index, out);
}

}  // namespace hotline::text
