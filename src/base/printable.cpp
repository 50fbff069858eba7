#include "base/printable.h"

#include <algorithm>

namespace hotline {

std::string printable(std::string_view text) {
  constexpr unsigned char kC1Lead = 0xc2;  // UTF-8 spells U+0080 to U+009F as c2 80 to c2 9f.
  const auto is_c0 = [](unsigned char c) { return c < 0x20 || c == 0x7f; };
  if (std::ranges::none_of(text, [&](unsigned char c) { return is_c0(c) || c == kC1Lead; })) {
    return std::string(text);
  }
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    if (c == kC1Lead && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++i]));
    } else if (is_c0(c)) {
      shown += fmt::format("\\x{:02x}", c);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

void put_csv_text(TextBuffer& out, std::string_view text, std::string_view separator) {
  const std::string shown = printable(text);
  const bool quoted =
      shown.find('"') != std::string::npos || shown.find(separator) != std::string::npos;
  if (quoted) out.put('"');
  if (shown.find_first_of("=+-@") == 0) out.put('\'');
  for (const char c : shown) {
    if (c == '"') out.put('"');
    out.put(c);
  }
  if (quoted) out.put('"');
}

}  // namespace hotline
