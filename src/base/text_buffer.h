// Text under construction. The appenders are inline and never follow the locale: they write the
// gigabytes that `script` can print. Use format() where speed does not matter.
#pragma once

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace hotline {

class TextBuffer {
 public:
  void put(char c) { *extend(1) = c; }
  void put(std::string_view text) { text.copy(extend(text.size()), text.size()); }
  void repeat(char c, size_t count) { std::memset(extend(count), c, count); }

  // Padded with spaces to at least `width` bytes.
  void left(std::string_view text, size_t width) {
    put(text);
    if (text.size() < width) repeat(' ', width - text.size());
  }
  void right(std::string_view text, size_t width, char fill = ' ') {
    if (text.size() < width) repeat(fill, width - text.size());
    put(text);
  }

  // Numbers are right-aligned in `width`.
  template <std::integral Integer>
  void decimal(Integer value, size_t width = 0, char fill = ' ') {
    char digits[24];
    right({digits, std::to_chars(digits, std::end(digits), value).ptr}, width, fill);
  }
  void hex(uint64_t value, size_t width = 0, char fill = ' ') {
    const size_t digits = (std::bit_width(value | 1) + 3) / 4;
    if (digits < width) repeat(fill, width - digits);
    char* const first = extend(digits);
    for (size_t i = digits; i-- > 0; value >>= 4) first[i] = "0123456789abcdef"[value & 15];
  }
  void fixed(double value, int decimals, size_t width = 0);

  template <typename... Args>
  void format(fmt::format_string<Args...> pattern, Args&&... args) {
    put(fmt::format(pattern, std::forward<Args>(args)...));
  }

  std::string_view view() const { return {storage_.data(), size_}; }
  size_t size() const { return size_; }
  void truncate(size_t size) { size_ = size; }
  void clear() { size_ = 0; }

 private:
  char* extend(size_t count) {
    if (size_ + count > storage_.size()) [[unlikely]]
      grow(count);
    size_ += count;
    return storage_.data() + size_ - count;
  }
  void grow(size_t count);

  std::string storage_;
  size_t size_ = 0;
};

}  // namespace hotline
