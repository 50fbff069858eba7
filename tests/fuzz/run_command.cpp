#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli/command.h"
#include "fuzz/uses.h"

namespace hotline::fuzz {
namespace {

// `input` is a link to wherever the commands expect the file.
void save_input(std::string_view input) {
  static const Descriptor file(::open("input", O_WRONLY | O_CLOEXEC));
  require(::pwrite(file.get(), input.data(), input.size(), 0) == std::ssize(input) &&
              ::ftruncate(file.get(), std::ssize(input)) == 0,
          "the input can be saved");
}

void empty_standard_output() {
  const Descriptor memory(::memfd_create("output", MFD_CLOEXEC));
  require(::dup2(memory.get(), STDOUT_FILENO) >= 0, "the output can be caught");
}

bool output_is_json() {
  std::string text(::lseek(STDOUT_FILENO, 0, SEEK_CUR), '\0');
  return ::pread(STDOUT_FILENO, text.data(), text.size(), 0) == std::ssize(text) &&
         (text.empty() || nlohmann::json::accept(text));
}

}  // namespace

// Not through run_command_line(), which turns every exception into a message.
void run_command(std::span<const std::string> words, std::string_view input) {
  static const std::vector<cli::CommandEntry> commands = cli::all_commands();
  const size_t name_length = words[0] == "gpu" ? 2 : 1;
  const std::string name = name_length == 2 ? words[0] + " " + words[1] : words[0];
  const auto entry = std::ranges::find(commands, name, &cli::CommandEntry::name);
  require(entry != commands.end(), "the command exists");

  save_input(input);
  empty_standard_output();
  const auto command = entry->make();
  command->run(parse_options(command->options(), entry->operands, words.subspan(name_length)));
  const auto is_json = [](std::string_view word) {
    return word == "--format=json" || word == "--format=firefox" || word == "--format=speedscope" ||
           word == "--format=trace";
  };
  if (std::ranges::any_of(words, is_json)) require(output_is_json(), "the output is JSON");
}

}  // namespace hotline::fuzz
