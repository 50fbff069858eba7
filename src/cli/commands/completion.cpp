#include "base/output.h"
#include "cli/commands.h"
#include "cli/completion/scripts.h"
#include "cli/completion/suggest.h"

namespace hotline::cli {
namespace {

class Completion final : public Command {
 public:
  OptionTable options() override {
    return {{"--suggest", "For the scripts: list what the last of the words after -- may be",
             set(suggests_)}};
  }

  int run(std::span<const std::string> words) override {
    if (!suggests_ && words.size() != 1) fail_usage("name one shell: bash, zsh or fish");
    Output out = Output::standard();
    if (suggests_) {
      write_suggestions(suggest(words), out);
    } else {
      out.put(completion_script(words[0]));
    }
    out.finish();
    return 0;
  }

 private:
  bool suggests_ = false;
};

}  // namespace

CommandEntry completion_command() {
  return {"completion", "Print the script that completes hotline's words in a shell",
          Operands::Anywhere, "bash|zsh|fish", make_command<Completion>};
}

}  // namespace hotline::cli
