// Signals while the browser owns the terminal. One that ends the process first puts the terminal
// back. A resize or Ctrl-Z can reach any thread, so those are handed on through a pipe. There is
// one of these at a time.
#pragma once

#include <csignal>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/file.h"

namespace hotline::tui {

class Signals {
 public:
  // Notes the terminal's modes as they are now.
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  // What must be written to leave the screen; empty while the terminal is not ours.
  static void set_farewell(std::string_view text);

  int descriptor() const { return reader_.get(); }
  // SIGWINCH, SIGTSTP or SIGCONT. Never waits.
  std::optional<int> take() const;
  // Does what Ctrl-Z would have done, and returns when the process goes on.
  static void suspend();

 private:
  void catch_signal(int number, void (*handler)(int));

  Descriptor reader_;
  Descriptor writer_;
  std::vector<std::pair<int, struct sigaction>> before_;
};

}  // namespace hotline::tui
