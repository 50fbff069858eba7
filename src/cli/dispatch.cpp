#include <cstdlib>
#include <new>

#include "base/closed_pipe.h"
#include "base/output.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "cli/process_setup.h"

namespace hotline::cli {
namespace {

constexpr size_t kMaxThreads = 1024;

// Thrown by --help, which ends the parsing of options.
struct HelpWanted : std::exception {};

int print(std::string_view text) {
  Output out = Output::standard();
  out.put(text);
  out.finish();
  return 0;
}

// `group` is "" for all commands, or a first word such as "gpu".
std::string overview(std::span<const CommandEntry> commands, std::string_view group) {
  std::string text = "Usage: hotline COMMAND [OPTION...]\n\n";
  for (const CommandEntry& entry : commands) {
    if (entry.name.starts_with(group))
      text += fmt::format("  {:<14}{}\n", entry.name, entry.summary);
  }
  return text + "\n'hotline COMMAND --help' lists a command's options; 'man hotline' has more.\n";
}

int run_entry(const CommandEntry& entry, std::span<const std::string> words) {
  const std::unique_ptr<Command> command = entry.make();
  OptionTable table = command->options();
  table.push_back(help_option([](std::string_view) { throw HelpWanted(); }));
  std::vector<std::string> operands;
  try {
    operands = parse_options(table, entry.operands, words);
  } catch (const HelpWanted&) {
    const std::string usage = fmt::format("{} [OPTION...] {}", entry.name, entry.operand_usage);
    return print(fmt::format("Usage: hotline {}\n{}\n\n{}", trim(usage), entry.summary,
                             describe_options(table)));
  }
  const char* const wanted = std::getenv("HOTLINE_THREADS");
  if (wanted == nullptr) return command->run(operands);
  const size_t threads = parse_number<size_t>(wanted).value_or(0);
  if (threads == 0 || threads > kMaxThreads) {
    fail_usage("HOTLINE_THREADS must be a number from 1 to {}", kMaxThreads);
  }
  int status = 0;
  with_threads(threads, [&] { status = command->run(operands); });
  return status;
}

int dispatch(std::vector<std::string> words) {
  const std::vector<CommandEntry> commands = all_commands();
  const auto asks_help = [](std::string_view word) { return word == "--help" || word == "-h"; };
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words.empty() || asks_help(words[0])) return print(overview(commands, ""));
  if (words[0] == "--version" || words[0] == "version") {
    return print("hotline " HOTLINE_VERSION "\n");
  }

  if (const CommandEntry* const entry = find_command(commands, words)) {
    return run_entry(*entry, std::span(words).subspan(entry->name_size()));
  }
  const std::string group = words[0] + " ";
  const bool is_group = std::ranges::any_of(
      commands, [&](const CommandEntry& entry) { return entry.name.starts_with(group); });
  if (is_group && (words.size() == 1 || asks_help(words[1]))) {
    return print(overview(commands, group));
  }
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const CommandEntry& entry : commands) names.push_back(entry.name);
  const std::string typed = is_group ? group + words[1] : words[0];
  fail_usage("unknown command '{}'{}", typed, suggest_nearest(typed, names));
}

}  // namespace

int run_command_line(std::span<const std::string> words) {
  try {
    return dispatch({words.begin(), words.end()});
  } catch (const ClosedPipe&) {
    end_by_closed_pipe();
  } catch (const UsageError& error) {
    tell_user(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    tell_user("out of memory");
  } catch (const std::exception& error) {
    tell_user(error.what());
  }
  return 1;
}

}  // namespace hotline::cli
