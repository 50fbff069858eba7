// Right-aligned columns of figures, each as wide as its widest cell, so that nothing is clipped.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/branches/figures.h"
#include "base/function_ref.h"
#include "base/text_buffer.h"

namespace hotline::text {

class FigureColumns {
 public:
  explicit FigureColumns(size_t rows) : rows_(rows) {}

  // `render` appends the cell of a row, or nothing to leave it blank.
  void add(std::string_view title, FunctionRef<void(size_t, TextBuffer&)> render,
           size_t least_width = 0);

  void put_titles(TextBuffer& out) const;
  void put_row(TextBuffer& out, size_t row) const;
  void put_blanks(TextBuffer& out) const { out.repeat(' ', width_); }

 private:
  struct Cells {
    std::string_view title;
    size_t width = 0;
    TextBuffer text;
    std::vector<uint32_t> starts;  // And then the end.
  };

  size_t rows_;
  size_t width_ = 0;
  std::vector<Cells> columns_;
};

// These append nothing for an unknown figure, and put < or > before one that is only a bound.
void put_ipc(TextBuffer& out, const analysis::Pace& pace);
void put_mean_cycles(TextBuffer& out, const analysis::CycleCounts& cycles);

}  // namespace hotline::text
