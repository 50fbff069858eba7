#include "cli/completion/suggest.h"

#include <algorithm>
#include <optional>

#include "base/printable.h"
#include "cli/command.h"
#include "cli/option_spelling.h"
#include "events/listing.h"

namespace hotline::cli {
namespace {

using Words = std::vector<Suggestions::Word>;

// Ends the typed word on its way through the parser, to show where that word went.
constexpr char kCursor = '\x01';

Words starting_with(std::string_view typed, Words words) {
  std::erase_if(words, [&](const auto& word) { return !word.text.starts_with(typed); });
  return words;
}

// The word after `before`, which is "" or "gpu ", in the name of each command.
Words command_words(std::span<const CommandEntry> commands, std::string_view before) {
  Words words;
  for (const CommandEntry& entry : commands) {
    if (!entry.name.starts_with(before)) continue;
    const std::vector<std::string_view> rest = split_words(entry.name.substr(before.size()), " ");
    if (std::ranges::count(words, rest[0], &Suggestions::Word::text) > 0) continue;
    words.push_back({std::string(rest[0]), std::string(rest.size() == 1 ? entry.summary : "")});
  }
  return words;
}

Words option_names(const OptionTable& table, std::string_view typed) {
  Words words;
  for (const Option& option : table) {
    const Spelling spelling(option.spelling);
    const std::string letter{'-', spelling.letter};
    words.push_back({typed == letter ? letter : spelling.shown(), std::string(option.help)});
  }
  return starting_with(typed, std::move(words));
}

Words listed_events(const std::vector<std::string>& kinds) {
  Words words;
  for (const events::ListedEvent& event :
       events::list_events(host::System(), events::read_metric_tables({}), kinds).events) {
    words.push_back({event.name, event.description});
    if (!event.other_name.empty()) words.push_back({event.other_name, event.description});
  }
  return words;
}

// `value` is the end of `typed`: all of it, or what follows "--input=" or "-i".
Suggestions for_value(const Option& option, std::string_view typed, std::string_view value) {
  const auto lead_of = [&](std::string_view end) {
    return std::string(typed.substr(0, typed.size() - end.size()));
  };
  const std::string_view name = Spelling(option.spelling).value_name;
  if (name == "FILE" || name == "PAGE" || name == "PATH") return {"files", lead_of(value)};
  if (name == "DIR") return {"folders", lead_of(value)};

  // Anything else may be a list, such as "{cycles,instr" or "+pid,-per".
  std::string_view item = value.substr(value.find_last_of(",{") + 1);
  if (item.starts_with('+') || item.starts_with('-')) item.remove_prefix(1);
  if (name == "PIDS") return {"pids", lead_of(item)};
  Words words;
  if (name == "EVENTS")
    words = listed_events({"hw", "sw", "cache", "tool", "pmu", "pfm", "tracepoint"});
  if (name == "METRICS") words = listed_events({"metric", "metricgroup"});
  for (const std::string_view choice : option.choices) words.push_back({std::string(choice)});
  return {"words", lead_of(item), starting_with(item, std::move(words))};
}

// `usage` is such as "[FILE...]", "[SYMBOL]" or "[hw|sw|PATTERN]...".
Suggestions for_operand(std::string_view usage, std::string_view typed) {
  Words words;
  for (const std::string_view word : split_words(usage, "[]|. ")) {
    if (word == "FILE" || word == "BEFORE") return {"files"};
    if (word[0] >= 'a' && word[0] <= 'z') words.push_back({std::string(word)});
  }
  return {.words = starting_with(typed, std::move(words))};
}

// `line` begins with the command's name.
Suggestions for_command(const CommandEntry& entry, std::span<const std::string> line) {
  const std::unique_ptr<Command> command = entry.make();
  OptionTable table = command->options() + OptionTable{help_option(already_so())};
  const std::string& typed = line.back();
  std::optional<Suggestions> values;
  for (Option& option : table) {
    option.action = [&](std::string_view value) {
      if (!value.ends_with(kCursor)) return;
      value.remove_suffix(1);
      // A bare "-o" is still a name.
      if (value.empty() && typed.starts_with('-') && !typed.ends_with('=')) return;
      values = for_value(option, typed, value);
    };
  }
  const std::span<const std::string> rest = line.subspan(entry.name_size());
  std::vector<std::string> marked(rest.begin(), rest.end());
  marked.back() += kCursor;
  std::vector<std::string> operands;
  try {
    operands = parse_options(table, entry.operands, marked);
  } catch (const UsageError&) {
    return {.words = option_names(table, typed)};
  }
  if (values) return *values;
  if (operands.empty() || !operands.back().ends_with(kCursor)) {
    return {.words = option_names(table, typed)};
  }
  if (entry.operands != Operands::Workload) return for_operand(entry.operand_usage, typed);
  return {"workload", std::to_string(line.size() - operands.size())};
}

}  // namespace

Suggestions suggest(std::span<const std::string> words) {
  if (words.empty()) return {};
  const std::vector<CommandEntry> commands = all_commands();
  const bool asks_help = words.size() > 1 && words[0] == "help";
  if (asks_help) words = words.subspan(1);
  if (words.size() <= 2) {
    Words names = command_words(commands, words.size() == 1 ? "" : words[0] + " ");
    if (words.size() == 1 && !asks_help) {
      names.push_back({"help", "Show a command's options"});
      if (words[0].starts_with('-')) names = {{"--help"}, {"--version"}};
    }
    names = starting_with(words.back(), std::move(names));
    if (!names.empty()) return {.words = names};
  }
  if (asks_help) return {};
  const CommandEntry* const entry = find_command(commands, words.first(words.size() - 1));
  return entry == nullptr ? Suggestions() : for_command(*entry, words);
}

void write_suggestions(const Suggestions& suggestions, TextBuffer& out) {
  const auto put_line = [&](std::string_view first, std::string_view second) {
    out.put(printable(first) + '\t' + printable(second) + '\n');
  };
  put_line(suggestions.kind, suggestions.lead);
  for (const auto& [text, description] : suggestions.words) put_line(text, description);
}

}  // namespace hotline::cli
