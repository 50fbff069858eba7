#include "text/report/report.h"

#include <vector>

#include "base/parallel.h"

namespace hotline::text {

void write_in_pieces(const Report& report, size_t table, Output& out,
                     FunctionRef<void(size_t, Piece&)> write_row) {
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
  const auto render = [&](size_t index, Piece& piece, Output* drain) {
    piece.restart(drain);
    for (size_t row = bounds[index]; row < bounds[index + 1]; ++row) write_row(row, piece);
  };
  struct alignas(128) Slot {  // No two threads write to one cache line.
    Piece piece;
    bool is_whole = false;
  };
  std::vector<Slot> slots(pipeline_slots());
  parallel_pipeline(
      bounds.size() - 1,
      [&](size_t index, size_t slot) {
        try {
          render(index, slots[slot].piece, nullptr);
          slots[slot].is_whole = true;
        } catch (const Piece::TooLong&) {
          slots[slot].is_whole = false;
        }
      },
      [&](size_t index, size_t slot) {
        if (!slots[slot].is_whole) render(index, slots[slot].piece, &out);
        slots[slot].piece.drain_to(out);
      });
}

}  // namespace hotline::text
