#include "base/json_writer.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace hotline {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_.put(':');
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  next();
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  std::string escaped;
  if (!std::ranges::all_of(text, is_plain)) {
    escaped = nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    text = std::string_view(escaped).substr(1, escaped.size() - 2);
  }
  out_.put('"');
  // Only "</" and "<!" can end a script element early, or keep it from ending.
  for (size_t at = 0; (at = text.find('<')) != std::string_view::npos;) {
    out_.put(text.substr(0, at));
    text.remove_prefix(at + 1);
    out_.put(text.starts_with('/') || text.starts_with('!') ? "\\u003c" : "<");
  }
  out_.put(text);
  out_.put('"');
}

void JsonWriter::value(double number) {
  if (!std::isfinite(number)) {
    value(nullptr);
    return;
  }
  char digits[32];
  next().put({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

}  // namespace hotline
