// Lines, cells and numbers, in the spellings of the tools and of spreadsheets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotline::gpu::logs {

using Cells = std::vector<std::string_view>;

// Takes the next line that is not blank from `text`. Empty if none is left.
std::string_view take_line(std::string_view& text);

// The tab, semicolon, comma or bar that divides the line; a space if there is none.
char separator_of(std::string_view line);

// Trimmed, and without their quotes. With `into_words`, spaces divide too and no cell is empty.
void split_cells(std::string_view line, char separator, bool into_words, Cells& cells);

// These are for headers. They leave out empty cells at the end.
Cells cells_of(std::string_view line, char separator);
Cells words_of(std::string_view line);
// The words of a line that begins with "#", without it.
Cells comment_words(std::string_view line);

bool is_ascii(std::string_view text);

// A cell such as "1,024.5 MiB" in its two parts.
struct NumberText {
  std::string_view digits;
  std::string_view unit;

  // Nothing for "[N/A]", "-", a date, a version or other text.
  static std::optional<NumberText> of(std::string_view cell);

  // '.' or ',' if it can only be read in one way.
  std::optional<char> decimal_mark() const;
  // As in "1,024", which is either a thousand or about one.
  bool is_ambiguous() const;
  // `usual_mark` decides only what is ambiguous.
  std::optional<double> value(char usual_mark) const;
};

}  // namespace hotline::gpu::logs
