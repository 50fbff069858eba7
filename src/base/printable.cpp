#include "base/printable.h"

namespace hotline {
namespace {

constexpr unsigned char kC1Lead = 0xc2;  // UTF-8 spells U+0080 to U+009F as c2 80 to c2 9f.

bool is_c0(unsigned char c) { return c < 0x20 || c == 0x7f; }

bool is_plain(std::string_view text) {
  uint8_t suspects = 0;  // Without an early exit, the compiler can vectorise the loop.
  for (const unsigned char c : text) suspects |= uint8_t{is_c0(c)} | uint8_t{c == kC1Lead};
  return suspects == 0;
}

}  // namespace

void put_printable(TextBuffer& out, std::string_view text) {
  is_plain(text) ? out.put(text) : out.put(printable(text));
}

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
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
