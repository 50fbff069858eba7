// Reading what people type: numbers, lists and misspelt names.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hotline {

// The whole text as a number, or nothing.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, int base = 10) {
  Number number{};
  const char* const end = text.data() + text.size();
  std::from_chars_result result{};
  if constexpr (std::is_floating_point_v<Number>) {
    result = std::from_chars(std::to_address(text.begin()), end, number);
  } else {
    result = std::from_chars(std::to_address(text.begin()), end, number, base);
  }
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

std::string_view trim(std::string_view text);

// The trimmed pieces between any of `separators`, without the empty ones.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators);

// A list such as "0-3,8", as sysfs and -C spell it: sorted, each CPU once. Throws a UsageError.
std::vector<uint32_t> parse_cpu_list(std::string_view text);

// "; did you mean A, B or C?" with the candidates nearest to `typed`, or "" if none is near.
std::string suggest_nearest(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace hotline
