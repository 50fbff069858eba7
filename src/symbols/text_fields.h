// The lines and fields of the symbol lists that come as text: kallsyms and JIT maps. They run to
// millions of lines, so nothing here allocates.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/utf8.h"
#include "base/words.h"

namespace hotline::symbols {

// Takes any line ending, and skips a byte order mark.
template <typename Visit>
void for_each_line(std::string_view text, Visit visit) {
  text = without_byte_order_mark(text);
  const char ending = text.find('\n') != std::string_view::npos ? '\n' : '\r';
  while (!text.empty()) {
    const size_t size = std::min(text.find(ending), text.size());
    visit(text.substr(0, size));
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

inline std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  size_t start = 0;
  while (start < line.size() && is_blank(line[start])) ++start;
  size_t end = start;
  while (end < line.size() && !is_blank(line[end])) ++end;
  const std::string_view word = line.substr(start, end - start);
  line.remove_prefix(end);
  return word;
}

inline std::optional<uint64_t> take_hex(std::string_view& line) {
  std::string_view word = take_word(line);
  if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
  return parse_number<uint64_t>(word, 16);
}

}  // namespace hotline::symbols
