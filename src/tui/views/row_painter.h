// Draws the lines of an Outline in columns: figures, then the most telling key, then the others.
#pragma once

#include <string>
#include <vector>

#include "tui/screen/grid.h"
#include "tui/views/outline.h"

namespace hotline::tui {

// The function that a line names, and the profile that it belongs to.
struct NamedFunction {
  const Profile* profile = nullptr;
  FunctionId id = FunctionId::none();
};
NamedFunction function_of(const RankedRows& ranking, const Line& line);

// Its whole name, and its module's path.
std::vector<std::string> full_names(const Wording& wording, const Profile& profile, FunctionId id);

// Unfolded and unpadded.
std::string label_of(const RankedRows& ranking, analysis::Key key, uint32_t row);

struct RowStyle {
  bool has_total_column = false;
  bool has_paths = false;
  analysis::Direction direction{};
  std::string_view search;
};

class RowPainter {
 public:
  RowPainter(const RankedRows& ranking, RowStyle style, int width);

  void draw_titles(const Canvas& line) const;
  void draw(const Canvas& canvas, int y, const Line& line) const;
  // The values that have no column because all rows share them.
  std::string constants() const;

 private:
  struct Column {
    analysis::Key key;
    int x = 0;
    int width = 0;
  };

  void draw_figures(const Canvas& canvas, int y, const Line& line) const;
  void draw_function(const Canvas& canvas, int x, int y, NamedFunction named) const;
  void draw_text(const Canvas& canvas, int x, int y, const std::string& text, Style style) const;

  const RankedRows& ranking_;
  const Settings& settings_;
  RowStyle style_;
  Column main_;
  std::vector<Column> others_;
};

}  // namespace hotline::tui
