#include "base/text_buffer.h"

#include <array>
#include <cmath>

namespace hotline {

void TextBuffer::fixed(double value, int decimals, size_t width) {
  // Most numbers can be rounded in whole numbers, several times faster than to_chars does it. The
  // product's own error is below 2^-13, so that is exact unless the fraction is nearly a half.
  constexpr std::array<uint64_t, 7> kPowers{1, 10, 100, 1000, 10'000, 100'000, 1'000'000};
  if (!std::signbit(value) && value < 0x1p63 && static_cast<size_t>(decimals) < kPowers.size()) {
    const auto whole = static_cast<uint64_t>(value);
    const double scaled =
        (value - static_cast<double>(whole)) * static_cast<double>(kPowers[decimals]);
    const auto below = static_cast<uint64_t>(scaled);
    const double rest = scaled - static_cast<double>(below);
    if (std::abs(rest - 0.5) > 0x1p-13) {
      const uint64_t fraction = below + (rest > 0.5 ? 1 : 0);
      const bool carries = fraction == kPowers[decimals];
      const size_t tail = decimals == 0 ? 0 : decimals + 1;
      decimal(whole + (carries ? 1 : 0), width > tail ? width - tail : 0);
      if (decimals == 0) return;
      put('.');
      decimal(carries ? 0 : fraction, decimals, '0');
      return;
    }
  }
  char digits[400];  // The largest double has 309 digits before the point.
  const auto end =
      std::to_chars(digits, std::end(digits), value, std::chars_format::fixed, decimals);
  right({digits, end.ptr}, width);
}

void TextBuffer::grow(size_t count) { storage_.resize((size_ + count) * 2); }

}  // namespace hotline
