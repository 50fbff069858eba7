// One CSV cell for each kind of value. What is unknown is an empty cell.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "base/printable.h"

namespace hotline::text {

template <typename T>
std::optional<T> known_if(bool is_known, T value) {
  return is_known ? std::optional(value) : std::nullopt;
}

inline void put_csv(TextBuffer& out, std::string_view text) { put_csv_text(out, text); }
inline void put_csv(TextBuffer& out, bool flag) { out.put(flag ? "true" : "false"); }
inline void put_csv(TextBuffer& out, double number) { out.fixed(number, 6); }
void put_csv(TextBuffer& out, std::integral auto number) { out.decimal(number); }
template <typename T>
void put_csv(TextBuffer& out, const std::optional<T>& value) {
  if (value) put_csv(out, *value);
}

}  // namespace hotline::text
