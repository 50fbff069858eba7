// The screen as cells. Views draw here and never to the terminal, so tests can compare what they
// drew, and nothing but printable letters can reach the terminal.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tui/screen/letters.h"

namespace hotline::tui {

// What a colour means; the terminal chooses it.
enum class Ink : uint8_t {
  Plain,
  Faint,
  Accent,
  Warning,
  Warm,
  Hot,
  Gpu,
  Kernel,
  Flame,  // The first of kFlameInks shades.
};
constexpr int kFlameInks = 4;

// From a share of 0 to 100, with perf's thresholds.
Ink heat(double percent);

struct Style {
  Ink ink = Ink::Plain;
  bool is_bold = false;
  bool is_reversed = false;
  bool is_underlined = false;

  bool operator==(const Style&) const = default;
};

constexpr Style kFaint{Ink::Faint};
constexpr Style kBold{.is_bold = true};
constexpr Style kTitle{.is_bold = true, .is_underlined = true};

struct Cell {
  Letter letter;  // Of width 0 in the second cell of a wide one.
  Style style;

  bool operator==(const Cell&) const = default;
};

class Grid {
 public:
  Grid(int width, int height) : width_(width), height_(height), cells_(width * height) {}

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<Cell> row(int y) { return std::span(cells_).subspan(y * width_, width_); }
  std::span<const Cell> row(int y) const { return std::span(cells_).subspan(y * width_, width_); }
  // Without trailing spaces.
  std::string text(int y) const;

 private:
  int width_;
  int height_;
  std::vector<Cell> cells_;
};

// Some whole rows of a grid. What falls outside them is not drawn.
class Canvas {
 public:
  explicit Canvas(Grid& grid) : grid_(&grid), height_(grid.height()) {}

  int width() const { return grid_->width(); }
  int height() const { return height_; }
  int top() const { return top_; }

  // These split off as many of the rows as there are.
  Canvas take_top(int rows);
  Canvas take_bottom(int rows);

  // Returns the column after the text.
  int put(int x, int y, std::string_view text, Style style = {}) const;
  // The text ends before column `end`.
  void put_right(int end, int y, std::string_view text, Style style = {}) const;
  void fill(int x, int y, int count, std::string_view letter, Style style = {}) const;
  // Shows a row as the selected one.
  void highlight(int y) const;

 private:
  Grid* grid_;
  int top_ = 0;
  int height_;
};

}  // namespace hotline::tui
