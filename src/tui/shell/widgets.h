// Parts that several views are made of.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tui/shell/view.h"

namespace hotline::tui {

// The selected line of a list, and the part of the list that is on the screen.
class Cursor {
 public:
  size_t at() const { return at_; }
  size_t top() const { return top_; }
  // The line after the last that is shown.
  size_t bottom() const { return std::min(count_, top_ + height_); }

  // Call before drawing: it scrolls as little as keeps the selected line well in sight.
  void fit(size_t count, const Canvas& canvas);
  void move_to(size_t line) { at_ = line; }
  // The same line has a new number; it keeps its place on the screen.
  void follow(size_t line);
  // Centres the line, unless it is in sight.
  void jump_to(size_t line);
  // Scrolls to show the lines up to this one, as far as the selected one allows.
  void reveal(size_t line);

  // Arrows, pages, the wheel and clicks. `moved` is told whether the move was downwards.
  Bindings bindings(const std::function<void(bool)>& moved);

 private:
  void obey(const Input& input);
  size_t margin() const { return std::min<size_t>(2, height_ / 4); }

  size_t at_ = 0;
  size_t top_ = 0;
  size_t count_ = 0;
  size_t height_ = 0;
  int first_row_ = 0;
};

// Splits a titled panel off the bottom. It gets at most two thirds of the rows.
Canvas take_panel(Canvas& canvas, std::string_view title, int rows);
// The same, filled with these texts, each wrapped.
void draw_text_panel(Canvas& canvas, std::string_view title, std::span<const std::string> texts);
// In place of a list.
void draw_notice(const Canvas& canvas, std::string_view text);

// One cell of a bar chart. Only nothing at all is blank; a dot is unknown.
std::string_view bar_letter(std::optional<double> value, double full);

std::string percent_text(double percent);

// Whatever the case of its ASCII letters. An empty part is found nowhere.
std::optional<size_t> find_text(std::string_view text, std::string_view part);

}  // namespace hotline::tui
