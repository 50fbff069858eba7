// Cells and lines of CSV. What is unknown is an empty cell.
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

void put_csv_line(TextBuffer& out, const auto& first, const auto&... others) {
  put_csv(out, first);
  ((out.put(','), put_csv(out, others)), ...);
  out.put('\n');
}

// A row that JSON and CSV share is a function, `fields`, that calls its argument with the name and
// the value of each field. These write the names, or the values, as a line.
void put_csv_names(TextBuffer& out, auto fields) {
  fields([&](std::string_view name, const auto&) { out.format("{},", name); });
  out.truncate(out.size() - 1);
  out.put('\n');
}

void put_csv_values(TextBuffer& out, auto fields) {
  fields([&](std::string_view, const auto& value) {
    put_csv(out, value);
    out.put(',');
  });
  out.truncate(out.size() - 1);
  out.put('\n');
}

}  // namespace hotline::text
