#include "text/report/report.h"

#include <vector>

namespace hotline::text {

void write_in_pieces(const Report& report, size_t table, Output& out,
                     FunctionRef<void(size_t, TextBuffer&)> write_row) {
  // A piece holds about this much work, counted in rows and in the samples under their graphs.
  constexpr uint64_t kPieceSize = 1024;
  const analysis::ReportTable& rows = report.tables[table];
  std::vector<size_t> bounds{0};
  uint64_t size = 0;
  for (size_t row = 0; row < rows.rows.size(); ++row) {
    size += report.has_graph(table, row) ? rows.costs_of(rows.rows[row])[0].total.samples : 1;
    if (size < kPieceSize && row + 1 < rows.rows.size()) continue;
    bounds.push_back(row + 1);
    size = 0;
  }
  out.write_pieces(bounds.size() - 1, [&](size_t piece, TextBuffer& text) {
    for (size_t row = bounds[piece]; row < bounds[piece + 1]; ++row) write_row(row, text);
  });
}

}  // namespace hotline::text
