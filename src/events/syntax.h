// Takes the text of -e apart, without looking at what the names mean. Views point into that text,
// and every failure is a UsageError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotline::events {

struct Term {
  std::string_view name;
  std::optional<std::string_view> value;
};

// HEAD[:MODIFIERS] or HEAD/TERMS/[MODIFIERS]
struct EventSyntax {
  std::string_view text;
  std::string_view head;
  bool has_slashes = false;
  std::vector<Term> terms;
  std::string modifiers;
};

// [NAME]{EVENT,...}[:MODIFIERS], or one event alone.
struct GroupSyntax {
  bool has_braces = false;
  std::string_view name;
  std::vector<EventSyntax> events;
  std::string_view modifiers;
};

std::vector<GroupSyntax> parse_event_list(std::string_view text);

// Letter case does not matter in the name of an event or a metric.
bool same_name(std::string_view a, std::string_view b);

// "cycles" and "u" give "cycles:u"; "cycles:p" gives "cycles:pu"; "cpu/x/" gives "cpu/x/u".
std::string with_modifiers(std::string_view name, std::string_view modifiers);

}  // namespace hotline::events
