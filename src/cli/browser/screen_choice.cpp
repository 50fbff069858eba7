#include "cli/browser/screen_choice.h"

#include "tui/screen/terminal.h"

namespace hotline::cli {

OptionTable ScreenChoice::watch(OptionTable table) {
  for (Option& option : table) {
    const size_t start = option.spelling.find("--");
    if (start == std::string_view::npos) continue;
    const std::string_view flag = split_words(option.spelling.substr(start), " [").front();
    option.action = [this, flag, action = std::move(option.action)](std::string_view value) {
      given_.emplace(flag);
      action(value);
    };
  }
  table.emplace_back("--tui", "Open the browser (the default on a terminal)", set(is_forced_));
  return table;
}

bool ScreenChoice::opens_browser(std::string_view text_flags) const {
  for (const std::string_view flag : split_words(text_flags, " ")) {
    if (!was_given(flag)) continue;
    if (is_forced_) fail_usage("--tui cannot go with {}, which is for printed output", flag);
    return false;
  }
  const std::string problem = tui::Terminal::problem();
  if (is_forced_ && !problem.empty()) fail("--tui: {}", problem);
  return problem.empty();
}

}  // namespace hotline::cli
