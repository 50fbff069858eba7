// Draws the lines of an Outline in columns: figures, then the most telling key, then the others.
#pragma once

#include <string>
#include <vector>

#include "tui/screen/grid.h"
#include "tui/views/row_labels.h"

namespace hotline::tui {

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
  struct Figure {
    enum class Kind : uint8_t { Self, Total, Samples, Period };

    std::string title;
    Kind kind;
    size_t event;  // The ranking's column.
    int end;
  };

  void add_figure(std::string title, int width, Figure::Kind kind, size_t event = 0);
  void lay_out_figures(int width);
  void lay_out_keys(int width);
  void draw_label(const Canvas& canvas, int y, const Column& column, uint32_t row,
                  Style style) const;
  void draw_figures(const Canvas& canvas, int y, const Line& line) const;
  void draw_function(const Canvas& canvas, int y, const Column& column, NamedFunction named) const;
  void draw_text(const Canvas& canvas, int x, int y, const std::string& text, Style style) const;

  const RankedRows& ranking_;
  const Settings& settings_;
  RowStyle style_;
  std::vector<Figure> figures_;
  Column main_;
  std::vector<Column> others_;
};

}  // namespace hotline::tui
