#include "base/text_buffer.h"

namespace hotline {

void TextBuffer::fixed(double value, int decimals, size_t width) {
  char digits[400];  // The largest double has 309 digits before the point.
  const auto end =
      std::to_chars(digits, std::end(digits), value, std::chars_format::fixed, decimals);
  right({digits, end.ptr}, width);
}

void TextBuffer::grow(size_t count) { storage_.resize((size_ + count) * 2); }

}  // namespace hotline
