// A report in each of its formats. docs/report.md describes them.
#pragma once

#include <span>
#include <string>

#include "analysis/branches/history.h"
#include "analysis/branches/tables.h"
#include "analysis/report/row_graphs.h"
#include "analysis/report/tables.h"
#include "analysis/stacks/function_stacks.h"
#include "base/output.h"
#include "text/report/piece.h"
#include "text/report/style.h"

namespace hotline::text {

struct Report {
  const Profile& profile;
  const analysis::ReportQuery& query;
  std::span<const analysis::ReportTable> tables;
  const analysis::RowGraphs* graphs;  // Null for none.
  const ReportStyle& style;
  const analysis::RowHistories* histories = nullptr;                 // In place of graphs, in text.
  const Table<FunctionId, analysis::FunctionFlow>* flows = nullptr;  // For IPC.

  bool has_graph(size_t table, size_t row) const {
    if (histories != nullptr) return histories->has_history(table, row);
    return graphs != nullptr && graphs->has_graph(table, row);
  }
  const analysis::FunctionFlow& flow_of(const analysis::ReportRow& row) const {
    return (*flows)[analysis::ipc_function(query.grouping, row)];
  }
};

// Renders the rows of one table in parallel, and writes them in order.
void write_in_pieces(const Report& report, size_t table, Output& out,
                     FunctionRef<void(size_t, Piece&)> write_row);

// In the layout of `perf report --stdio`.
void write_report_text(const Report& report, Output& out);

// For these two, each table must have one event.
void write_report_json(const Report& report, std::span<const std::string> verdict, Output& out);
void write_report_csv(const Report& report, Output& out);

// "comm;root;...;leaf PERIOD", for stacks that are grouped by Key::Comm.
void write_folded(const Profile& profile, const analysis::FunctionStacks& stacks,
                  const LabelStyle& style, Output& out);

}  // namespace hotline::text
