// The parts of an Option's spelling, such as "-i, --input FILE".
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace hotline::cli {

struct Spelling {
  enum class Value : uint8_t { None, Required, Optional, Attached };

  char letter = 0;
  std::string name;
  Value value = Value::None;
  std::string_view value_name;  // "FILE"

  explicit Spelling(std::string_view text) {
    if (!text.starts_with("--")) {
      letter = text[1];
      text.remove_prefix(text.substr(2).starts_with(", ") ? 4 : 2);
    }
    const size_t end = std::min(text.find_first_of(" ["), text.size());
    if (end > 0) name = text.substr(2, end - 2);
    text.remove_prefix(end);
    if (text.empty()) return;
    if (text.starts_with('[')) {
      value = Value::Attached;
    } else {
      value = text.starts_with(" [") && text.ends_with(']') ? Value::Optional : Value::Required;
    }
    text.remove_prefix(text.find_first_not_of(" [="));
    value_name = text.substr(0, text.find_first_of("[]"));
  }

  std::string shown() const { return name.empty() ? std::string{'-', letter} : "--" + name; }
};

}  // namespace hotline::cli
