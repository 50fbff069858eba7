// The lines of an annotation, in columns: figures, a gutter for the jump arrow, address and code.
// The gutter follows the last column of figures, whichever those are.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tui/screen/grid.h"
#include "tui/views/questions.h"

namespace hotline::tui {

class ListingPainter {
 public:
  // Borrows the listing, which has instructions.
  ListingPainter(const Listing& listing, const ListingStyle& style);

  size_t line_count() const { return lines_.size(); }
  size_t line_of(uint32_t instruction) const { return line_of_[instruction]; }
  // For a source line, the instruction below it.
  uint32_t instruction_at(size_t line) const { return lines_[line].instruction; }
  // All that a search should see.
  std::string text_at(size_t line) const;

  void draw_titles(const Canvas& line) const;
  void draw(const Canvas& canvas, size_t top, uint32_t selected) const;
  // Splits off a panel with the paths that end at an instruction.
  void draw_paths(Canvas& canvas, uint32_t instruction) const;

 private:
  struct Line {
    uint32_t instruction = 0;
    const analysis::SourceLevel* source = nullptr;
    bool is_inlined = false;
  };
  struct Column {
    std::string title;
    std::function<void(uint32_t, TextBuffer&)> put;  // Nothing for a blank cell.
    std::function<Ink(uint32_t)> ink;                // May be empty.
    int end = 0;
  };

  void add_event_column(const analysis::AnnotatedEvent& event, const ListingStyle& style);
  void add_branch_columns(const ListingStyle& style);
  void add_column(Column column);
  void draw_instruction(const Canvas& canvas, int y, uint32_t index) const;
  void draw_source(const Canvas& canvas, int y, const Line& line) const;
  void draw_arrow(const Canvas& canvas, size_t top, uint32_t selected) const;

  const Listing& listing_;
  const Wording& wording_;
  std::vector<Line> lines_;
  std::vector<uint32_t> line_of_;
  std::vector<Column> columns_;
  int gutter_ = 0;
  int address_end_ = 0;
};

}  // namespace hotline::tui
