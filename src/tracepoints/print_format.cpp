#include "tracepoints/print_format.h"

#include <algorithm>

#include "base/words.h"

namespace hotline::tracepoints {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kRecord = "REC->";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_name(std::string_view& text) {
  const auto is_in_name = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_in_name));
  text.remove_prefix(name.size());
  return name;
}

// Cuts at each comma that is in no bracket and no string.
std::vector<std::string_view> split_arguments(std::string_view text) {
  std::vector<std::string_view> arguments;
  size_t begin = 0;
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '(' || c == '{' || c == '[') ++depth;
    if (c == ')' || c == '}' || c == ']') --depth;
    if (c != ',' || depth != 0) continue;
    arguments.push_back(trim(text.substr(begin, at - begin)));
    begin = at + 1;
  }
  arguments.push_back(trim(text.substr(begin)));
  return arguments;
}

// Of the conversion that `text` begins with; 0 if that does not take exactly one argument.
size_t conversion_size(std::string_view text) {
  const size_t letter = text.find_first_not_of("0123456789#.-lhLz", 1);
  if (letter == kNone || std::string_view("diuxXosp").find(text[letter]) == kNone) return 0;
  std::string_view rest = text.substr(letter + 1);
  return letter + 1 + (text[letter] == 'p' ? take_name(rest).size() : 0);
}

}  // namespace

std::optional<PrintFormat> split_print_format(std::string_view description) {
  constexpr std::string_view kLabel = "\nprint fmt: ";
  const size_t label = description.find(kLabel);
  if (label == kNone || description.find_first_of("\\'", label) != kNone) return std::nullopt;
  const std::vector<std::string_view> arguments =
      split_arguments(description.substr(label + kLabel.size()));
  std::string_view text = arguments.front();
  if (!take_prefix(text, "\"") || text.empty() || text.find('"') != text.size() - 1) {
    return std::nullopt;
  }
  text.remove_suffix(1);

  PrintFormat format{.fields = description.substr(0, label + 1)};
  for (size_t i = 1; i < arguments.size(); ++i) {
    const size_t start = text.find('%');
    const size_t size = start == kNone ? 0 : conversion_size(text.substr(start));
    if (size == 0) return std::nullopt;
    format.clauses.push_back({text.substr(0, start), text.substr(start, size), arguments[i]});
    text.remove_prefix(start + size);
  }
  format.ending = text;
  return text.find('%') == kNone ? std::optional(format) : std::nullopt;
}

std::optional<FieldUse> plain_field_of(std::string_view argument) {
  size_t brackets = 0;
  while (take_prefix(argument, "(")) {
    const bool is_cast = take_prefix(argument, "unsigned long)") ||
                         take_prefix(argument, "unsigned long long)") ||
                         take_prefix(argument, "void *)");
    if (!is_cast) ++brackets;
    argument = trim(argument);
  }
  if (!take_prefix(argument, kRecord)) return std::nullopt;
  FieldUse use{take_name(argument)};
  if (take_prefix(argument, "[")) {
    use.index = parse_number<size_t>(take_name(argument));
    if (!use.index || !take_prefix(argument, "]")) return std::nullopt;
  }
  return argument == std::string(brackets, ')') ? std::optional(use) : std::nullopt;
}

std::optional<std::string_view> string_field_of(std::string_view argument) {
  if (!take_prefix(argument, "__get_str(")) return std::nullopt;
  const std::string_view name = take_name(argument);
  return argument == ")" ? std::optional(name) : std::nullopt;
}

std::optional<std::vector<std::string_view>> fields_read_by(std::string_view argument) {
  if (argument.find("__get_") != kNone) return std::nullopt;
  std::vector<std::string_view> names;
  for (size_t at = 0; (at = argument.find("REC")) != kNone;) {
    argument.remove_prefix(at + 3);
    if (take_prefix(argument, "->"))
      names.push_back(take_name(argument));
    else if (argument.starts_with(' ') || argument.starts_with(')'))
      return std::nullopt;
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace hotline::tracepoints
