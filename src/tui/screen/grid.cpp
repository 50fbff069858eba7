#include "tui/screen/grid.h"

#include <algorithm>

namespace hotline::tui {
namespace {

// Half of a wide letter cannot be shown.
void erase_letter_at(std::span<Cell> row, int x) {
  if (row[x].letter.width == 0) row[x - 1].letter = {};
  if (row[x].letter.width == 2) row[x + 1].letter = {};
  row[x].letter = {};
}

}  // namespace

Ink heat(double percent) {
  return percent >= 5 ? Ink::Hot : percent >= 0.5 ? Ink::Warm : Ink::Plain;
}

std::string Grid::text(int y) const {
  std::string line;
  for (const Cell& cell : row(y)) {
    if (cell.letter.width != 0) append_utf8(line, cell.letter.code);
    if (cell.letter.accent != 0) append_utf8(line, cell.letter.accent);
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

Canvas Canvas::take_top(int rows) {
  Canvas part = *this;
  part.height_ = std::clamp(rows, 0, height_);
  top_ += part.height_;
  height_ -= part.height_;
  return part;
}

Canvas Canvas::take_bottom(int rows) {
  Canvas part = *this;
  *this = part.take_top(height_ - rows);
  return part;
}

int Canvas::put(int x, int y, std::string_view text, Style style) const {
  if (y < 0 || y >= height_) return x + width_of(text);
  const std::span<Cell> row = grid_->row(top_ + y);
  for (const Letter& letter : letters_of(text)) {
    if (x >= 0 && x + letter.width <= width()) {
      for (int i = 0; i < letter.width; ++i) erase_letter_at(row, x + i);
      row[x] = {letter, style};
      if (letter.width == 2) row[x + 1] = {{.width = 0}, style};
    }
    x += letter.width;
  }
  return x;
}

void Canvas::put_right(int end, int y, std::string_view text, Style style) const {
  put(end - width_of(text), y, text, style);
}

void Canvas::fill(int x, int y, int count, std::string_view letter, Style style) const {
  std::string text;
  for (int i = 0; i < count; ++i) text += letter;
  put(x, y, text, style);
}

void Canvas::highlight(int y) const {
  if (y < 0 || y >= height_) return;
  for (Cell& cell : grid_->row(top_ + y)) {
    cell.style = {.is_bold = cell.style.is_bold, .is_reversed = true};
  }
}

}  // namespace hotline::tui
