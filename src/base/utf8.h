// UTF-8 text that may be damaged: these never fail on bytes that are amiss.
#pragma once

#include <string_view>

namespace hotline {

// Editors and spreadsheets put one before the text that they save.
inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

inline bool begins_character(char byte) { return (byte & 0xc0) != 0x80; }

// The longest start of `text`, within `size` bytes, that splits no character.
inline std::string_view cut_to(std::string_view text, size_t size) {
  while (size > 0 && size < text.size() && !begins_character(text[size])) --size;
  return text.substr(0, size);
}

}  // namespace hotline
