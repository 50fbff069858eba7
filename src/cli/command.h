// What each file in commands/ implements, and the list of them all.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "cli/options.h"

namespace hotline::cli {

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  // The actions store into this object.
  virtual OptionTable options() = 0;
  // Returns the exit status.
  virtual int run(std::span<const std::string> operands) = 0;
};

struct CommandEntry {
  std::string_view name;  // One or two words: "report", "gpu top".
  std::string_view summary;
  Operands operands = Operands::None;
  std::string_view operand_usage;  // "[--] COMMAND..."
  std::unique_ptr<Command> (*make)() = nullptr;

  // The number of words in the name.
  size_t name_size() const { return name.find(' ') == name.npos ? 1 : 2; }
};

template <typename T>
std::unique_ptr<Command> make_command() {
  return std::make_unique<T>();
}

// In the order in which help lists them.
std::vector<CommandEntry> all_commands();

// The command whose name `words` begin with, the longer name first; or null.
const CommandEntry* find_command(std::span<const CommandEntry> commands,
                                 std::span<const std::string> words);

// Runs the command that `words` name, and turns any failure into one line and an exit status.
int run_command_line(std::span<const std::string> words);

}  // namespace hotline::cli
