#include "events/syntax.h"

#include <absl/strings/match.h>

#include <cctype>

#include "base/error.h"
#include "base/words.h"

namespace hotline::events {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kModifierLetters = "ukhIGHpPSDWe";

bool are_modifiers(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kModifierLetters) == kNowhere;
}

// In "mem:0x1000/8" the slash gives a length, and opens no terms.
bool is_length_slash(std::string_view text, size_t at) {
  const size_t word = text.find_last_of(",{ ", at) + 1;
  return text.substr(word).starts_with("mem:") && at + 1 < text.size() &&
         std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0;
}

// The first of `wanted` that is outside quotes, slashes and braces.
size_t find_outside(std::string_view text, char wanted) {
  bool quoted = false;
  bool in_terms = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\'') quoted = !quoted;
    if (quoted || (c == '/' && !in_terms && is_length_slash(text, i))) continue;
    if (c == wanted && !in_terms && depth == 0) return i;
    if (c == '/') in_terms = !in_terms;
    if (!in_terms) depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
  }
  return kNowhere;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t comma = find_outside(text, ',');
    if (const auto piece = trim(text.substr(0, comma)); !piece.empty()) pieces.push_back(piece);
    text = comma == kNowhere ? "" : text.substr(comma + 1);
  }
  return pieces;
}

Term parse_term(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == kNowhere) return {text, std::nullopt};
  std::string_view value = trim(text.substr(equals + 1));
  if (value.size() >= 2 && value.starts_with('\'') && value.ends_with('\'')) {
    value = value.substr(1, value.size() - 2);
  }
  return {trim(text.substr(0, equals)), value};
}

std::string_view checked_modifiers(std::string_view suffix, std::string_view whole) {
  if (suffix.starts_with(':')) suffix.remove_prefix(1);
  if (!suffix.empty() && !are_modifiers(suffix)) {
    fail_usage("'{}' in '{}' is not made of the modifiers {}", suffix, whole, kModifierLetters);
  }
  return suffix;
}

EventSyntax parse_event(std::string_view text) {
  EventSyntax event{.text = text, .head = text};
  if (const size_t open = find_outside(text, '/'); open != kNowhere) {
    const size_t close = text.rfind('/');
    if (close == open) fail_usage("'{}' lacks the / that ends its terms", text);
    event.head = text.substr(0, open);
    event.has_slashes = true;
    for (const auto term : split_at_commas(text.substr(open + 1, close - open - 1))) {
      event.terms.push_back(parse_term(term));
    }
    event.modifiers = checked_modifiers(text.substr(close + 1), text);
  }
  for (size_t colon = 0; (colon = event.head.rfind(':')) != kNowhere;) {
    if (!are_modifiers(event.head.substr(colon + 1))) break;
    event.modifiers.insert(0, event.head.substr(colon + 1));
    event.head = event.head.substr(0, colon);
  }
  if (event.head.empty() || event.head.find_first_of("{}") != kNowhere) {
    fail_usage("'{}' is not an event; a group is written {{A,B}}, and holds no group", text);
  }
  return event;
}

GroupSyntax parse_group(std::string_view text) {
  const size_t open = find_outside(text, '{');
  if (open == kNowhere) return {.events = {parse_event(text)}};
  const size_t close = text.rfind('}');
  if (close == kNowhere || close < open) fail_usage("'{}' lacks the }} that ends its group", text);
  GroupSyntax group{.has_braces = true, .name = trim(text.substr(0, open))};
  for (const auto member : split_at_commas(text.substr(open + 1, close - open - 1))) {
    group.events.push_back(parse_event(member));
  }
  if (group.events.empty()) fail_usage("the group '{}' is empty", text);
  group.modifiers = checked_modifiers(text.substr(close + 1), text);
  return group;
}

}  // namespace

std::vector<GroupSyntax> parse_event_list(std::string_view text) {
  std::vector<GroupSyntax> groups;
  for (const std::string_view piece : split_at_commas(text)) groups.push_back(parse_group(piece));
  if (groups.empty()) fail_usage("the list of events is empty");
  return groups;
}

bool same_name(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase({a.data(), a.size()}, {b.data(), b.size()});
}

std::string with_modifiers(std::string_view name, std::string_view modifiers) {
  const size_t last = name.find_last_of(":/");
  const bool has_place =
      last != kNowhere && (last + 1 == name.size() || are_modifiers(name.substr(last + 1)));
  return fmt::format("{}{}{}", name, has_place || modifiers.empty() ? "" : ":", modifiers);
}

}  // namespace hotline::events
