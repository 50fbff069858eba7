// A command's options as one table, which drives parsing, help, the man pages and completion.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/words.h"

namespace hotline::cli {

// Takes the option's value: "" for a flag, or where an optional value was left out. A UsageError
// from it is shown after the option's name.
using OptionAction = std::function<void(std::string_view)>;

// An action, and the words that completion offers as its value.
struct Choice {
  std::vector<std::string_view> words;
  OptionAction action;
};

struct Option {
  Option(std::string_view names, std::string_view text, OptionAction on_value)
      : spelling(names), help(text), action(std::move(on_value)) {}
  Option(std::string_view names, std::string_view text, Choice choice)
      : spelling(names),
        help(text),
        action(std::move(choice.action)),
        choices(std::move(choice.words)) {}

  // The names and the value, as help shows them; the short name may be left out:
  //   "-q, --quiet"                a flag
  //   "-i, --input FILE"           takes a value
  //   "-g, --call-graph [TYPE]"    takes the next word too, unless that begins with a dash
  //   "-z, --compress[=LEVEL]"     takes only a value that is attached: -z3, --compress=3
  //   "-g"                         a short name alone
  // The value's name tells completion what to offer: FILE, PAGE, PATH, DIR, EVENTS, METRICS, PIDS.
  std::string_view spelling;
  std::string_view help;
  OptionAction action;
  std::vector<std::string_view> choices;
};

using OptionTable = std::vector<Option>;

OptionTable operator+(OptionTable first, const OptionTable& second);

enum class Operands : uint8_t {
  None,
  Anywhere,  // Options may follow them.
  Workload,  // The first one ends the options: the rest belongs to another program.
};

// Runs the action of each option in `words`, in order, and returns the operands.
std::vector<std::string> parse_options(const OptionTable& table, Operands operands,
                                       std::span<const std::string> words);

// One line for each option.
std::string describe_options(const OptionTable& table);

// The option that every command has.
Option help_option(OptionAction action);

// Actions for the common cases.

template <typename T, typename Value = bool>
OptionAction set(T& target, Value value = true) {
  return [&target, value](std::string_view) { target = value; };
}

template <typename T>
OptionAction store_text(T& target) {
  return [&target](std::string_view value) { target = std::string(value); };
}

OptionAction append_text(std::vector<std::string>& target);
// For an option that changes nothing here, because hotline always does what it asks.
OptionAction already_so();

template <typename Number>
Number number_value(std::string_view value) {
  const auto number = parse_number<Number>(value);
  if (!number) fail_usage("'{}' is not a number that it can take", value);
  return *number;
}

template <typename Number>
OptionAction store_number(Number& target) {
  return [&target](std::string_view value) { target = number_value<Number>(value); };
}

template <typename Number>
OptionAction store_number(std::optional<Number>& target) {
  return [&target](std::string_view value) { target = number_value<Number>(value); };
}

// The index of `value` among `names`, whatever its letter case. Else a UsageError lists them.
size_t choice_index(std::string_view value, std::span<const std::string_view> names);

template <typename T, typename Value = T>
Choice store_choice(T& target, std::vector<std::pair<std::string_view, Value>> choices) {
  std::vector<std::string_view> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  return {names, [&target, names, choices = std::move(choices)](std::string_view value) {
            target = choices[choice_index(value, names)].second;
          }};
}

// For an action that reads its value itself. `words` has spaces between them.
Choice offer(std::string_view words, OptionAction action);

}  // namespace hotline::cli
