// Streams JSON without building a tree. The result is valid whatever the strings hold, is safe
// inside an HTML script element, and never follows the locale.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/text_buffer.h"

namespace hotline {

class JsonWriter {
 public:
  explicit JsonWriter(TextBuffer& out) : out_(out) {}

  void begin_object() { open('{'); }
  void end_object() { close('}'); }
  void begin_array() { open('['); }
  void end_array() { close(']'); }
  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(std::nullptr_t) { next().put("null"); }
  // Infinity and NaN become null.
  void value(double number);
  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      next().put(number ? "true" : "false");
    } else {
      next().decimal(number);
    }
  }
  template <typename T>
  void value(const std::optional<T>& known) {
    known ? value(*known) : value(nullptr);
  }

  template <typename T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }

 private:
  TextBuffer& next() {
    if (needs_comma_) out_.put(',');
    needs_comma_ = true;
    return out_;
  }
  void open(char bracket) {
    next().put(bracket);
    needs_comma_ = false;
  }
  void close(char bracket) {
    out_.put(bracket);
    needs_comma_ = true;
  }

  TextBuffer& out_;
  bool needs_comma_ = false;
};

}  // namespace hotline
