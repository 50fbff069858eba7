#include "gpu/logs/cells.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/words.h"

namespace hotline::gpu::logs {
namespace {

// What groups digits, if not a point or a comma. The last is Latin-1's no-break space.
size_t spacing_length(std::string_view text) {
  return text.substr(0, 1).find_first_of(" '\xa0") == 0 ? 1 : 0;
}

size_t digit_count(std::string_view text) {
  return std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
}

// Other scripts' digits and marks would be part of the number.
bool may_be_unit(std::string_view text) {
  for (const std::string_view sign : {"°", "\xb0", "µ", "℃"}) {
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
  }
  return is_ascii(text) && std::ranges::none_of(text, absl::ascii_isdigit);
}

std::string_view take_cell(std::string_view& line, char separator) {
  size_t from = 0;
  const size_t first = line.find_first_not_of(' ');
  if (first != std::string_view::npos && line[first] == '"') {
    from = first;
    while (from < line.size() && line[from] == '"') {
      from = std::min(line.find('"', from + 1), line.size() - 1) + 1;
    }
  }
  const size_t end = std::min(line.find(separator, from), line.size());
  std::string_view cell = trim(line.substr(0, end));
  line.remove_prefix(end);
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
    cell = trim(cell.substr(1, cell.size() - 2));
  }
  return cell;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  while (!text.empty()) {
    const auto* const end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    // Spreadsheets write an empty row as separators alone.
    if (line.find_first_not_of(" \t,;|\"\x1a") != std::string_view::npos) return line;
  }
  return {};
}

char separator_of(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

void split_cells(std::string_view line, char separator, bool into_words, Cells& cells) {
  cells.clear();
  while (true) {
    const std::string_view cell = take_cell(line, separator);
    if (into_words && cell.find_first_of(" \t") != std::string_view::npos) {
      std::ranges::copy(split_words(cell, " \t"), std::back_inserter(cells));
    } else if (!into_words || !cell.empty()) {
      cells.push_back(cell);
    }
    if (line.empty()) return;
    line.remove_prefix(1);
  }
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, false, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

Cells words_of(std::string_view line) {
  Cells words;
  split_cells(line, separator_of(line), true, words);
  return words;
}

Cells comment_words(std::string_view line) {
  Cells words = words_of(line);
  if (!words.empty() && words[0].starts_with('#')) words[0].remove_prefix(1);
  std::erase(words, "");
  return words;
}

bool is_ascii(std::string_view text) {
  uint8_t bits = 0;
  for (const char c : text) bits |= c;
  return bits < 0x80;
}

std::optional<NumberText> NumberText::of(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  size_t at = cell.starts_with('-') ? 1 : 0;
  bool has_digit = false;
  while (at < cell.size()) {
    const std::string_view rest = cell.substr(at);
    if (const size_t digits = digit_count(rest)) {
      has_digit = true;
      at += digits;
    } else if (rest[0] == '.' || rest[0] == ',') {
      ++at;
    } else if (const size_t gap = spacing_length(rest);
               gap > 0 && digit_count(rest.substr(gap)) == 3) {
      at += gap;
    } else if (rest.size() > 2 && absl::ascii_tolower(rest[0]) == 'e' &&
               (rest[1] == '+' || rest[1] == '-')) {
      at += 2;
    } else {
      break;
    }
  }
  const std::string_view unit = trim(cell.substr(at + spacing_length(cell.substr(at))));
  if (!has_digit || !may_be_unit(unit)) return std::nullopt;
  return NumberText{cell.substr(0, at), unit};
}

bool NumberText::is_ambiguous() const {
  const std::string_view bare = digits.substr(digits.starts_with('-') ? 1 : 0);
  const size_t before = digit_count(bare);
  return before >= 1 && before <= 3 && bare[0] != '0' && bare.size() == before + 4 &&
         (bare[before] == '.' || bare[before] == ',') && digit_count(bare.substr(before + 1)) == 3;
}

std::optional<char> NumberText::decimal_mark() const {
  const size_t last = digits.find_last_of(".,");
  if (last == std::string_view::npos || is_ambiguous()) return std::nullopt;
  const bool is_repeated = digits.find(digits[last]) != last;
  return (digits[last] == '.') != is_repeated ? '.' : ',';
}

std::optional<double> NumberText::value(char usual_mark) const {
  const char mark = decimal_mark().value_or(usual_mark);
  if (mark == '.') {
    if (const auto plain = parse_number<double>(digits)) return plain;
  }
  std::string plain;
  for (size_t at = 0; at < digits.size(); ++at) {
    const char c = digits[at];
    if (c == mark) {
      plain += '.';
    } else if (c == '.' || c == ',') {
      if (digit_count(digits.substr(at + 1)) != 3) return std::nullopt;
    } else if (absl::ascii_isalnum(c) || c == '-' || c == '+') {
      plain += c;
    }
  }
  return parse_number<double>(plain);
}

}  // namespace hotline::gpu::logs
