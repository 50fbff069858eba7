// Whether a command opens the browser or prints. It opens it on a terminal, unless a flag was given
// that only the printed output can obey.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "cli/options.h"

namespace hotline::cli {

class ScreenChoice {
 public:
  // Adds --tui, and notes which of the options are given. The actions store into this object.
  OptionTable watch(OptionTable table);

  // By long name: "--children".
  bool was_given(std::string_view flag) const { return given_.contains(flag); }

  // `text_flags` are long names with spaces between. Throws if --tui cannot be obeyed.
  bool opens_browser(std::string_view text_flags) const;

 private:
  std::set<std::string, std::less<>> given_;
  bool is_forced_ = false;
};

}  // namespace hotline::cli
