#include "cli/completion/scripts.h"

#include <array>

#include "base/embed.h"
#include "cli/options.h"

HOTLINE_EMBED(hotline_bash_script, HOTLINE_SCRIPTS "/hotline.bash");
HOTLINE_EMBED(hotline_zsh_script, HOTLINE_SCRIPTS "/hotline.zsh");
HOTLINE_EMBED(hotline_fish_script, HOTLINE_SCRIPTS "/hotline.fish");

namespace hotline::cli {

std::string_view completion_script(std::string_view shell) {
  constexpr auto kShells = std::to_array<std::string_view>({"bash", "zsh", "fish"});
  constexpr std::array kScripts{+hotline_bash_script, +hotline_zsh_script, +hotline_fish_script};
  return kScripts[choice_index(shell, kShells)];
}

}  // namespace hotline::cli
