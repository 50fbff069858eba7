// A table in the layout of `perf report`: a heading behind "# ", a line of dots, and rows of cells
// two spaces apart. Cells are rendered on demand and in parallel; none is stored.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/weight.h"
#include "base/output.h"

namespace hotline::text {

enum class Align : uint8_t {
  Left,
  Ragged,  // Left, but not padded at the end of a line.
  Right,
};

struct TextColumn {
  std::string title;
  // Appends a cell, already made printable. It is called from several threads.
  std::function<void(size_t row, TextBuffer&)> cell;
  Align align = Align::Left;
  size_t width = 0;  // 0 to fit the title and every cell.
};

struct TableStyle {
  std::string separator;       // -t. Within a cell, it becomes a dot.
  std::vector<size_t> widths;  // -w. Text is cut to fit; 0 leaves a column as it is.
};

class TextTable {
 public:
  TextTable(std::vector<TextColumn> columns, size_t rows, TableStyle style = {});

  void write_heading(TextBuffer& out) const;
  void write_row(size_t row, TextBuffer& out) const;
  void write_rows(Output& out) const;

 private:
  void measure();
  void fit_cell(size_t column, size_t begin, TextBuffer& out) const;

  std::vector<TextColumn> columns_;
  size_t rows_;
  TableStyle style_;
};

// "12.34%", right-aligned in `width`.
void put_percent(TextBuffer& out, double percent, size_t width = 0);

// "# Samples: 12K of event 'cycles'", and the event count below it. `subject` follows "of".
void write_sample_totals(TextBuffer& out, std::string_view subject, analysis::Weight weight);

}  // namespace hotline::text
