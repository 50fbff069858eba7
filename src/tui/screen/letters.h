// Text as a terminal lays it out. Any bytes are safe here, and no result follows the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hotline::tui {

struct Letter {
  char32_t code = ' ';
  char32_t accent = 0;  // One combining mark, or 0.
  int width = 1;        // 1 or 2 cells.

  bool operator==(const Letter&) const = default;
};

// Control characters are spelled \xNN, what is not UTF-8 becomes U+FFFD, and invisible characters,
// which could reorder a line, are dropped.
std::vector<Letter> letters_of(std::string_view text);
void append_utf8(std::string& text, char32_t code);

int width_of(std::string_view text);
// At most `width` cells; an ellipsis shows where text is missing.
std::string cut_end(std::string_view text, int width);
std::string cut_start(std::string_view text, int width);
// Lines of at most `width` cells, broken at spaces where there are any.
std::vector<std::string> wrap(std::string_view text, int width);

// What a terminal that knows only ASCII shows in its place.
char ascii_form(char32_t code);

}  // namespace hotline::tui
