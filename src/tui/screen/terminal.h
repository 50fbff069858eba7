// The terminal on standard input and output, for as long as this object lives. It is put back as it
// was after any exit, and after any signal that can be caught.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tui/screen/grid.h"
#include "tui/screen/input.h"
#include "tui/screen/signals.h"

struct screen;

namespace hotline::tui {

class Terminal {
 public:
  // Why there can be no browser; empty if there can.
  static std::string problem();

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  static Grid blank_grid();
  void show(const Grid& grid) const;

  // Never waits.
  std::optional<Input> read();
  // Until there is input, the window changes or `other` is readable. False if the terminal is gone.
  bool wait(int other);

 private:
  void obey(int signal);

  Signals signals_;
  ::screen* screen_ = nullptr;
  std::string farewell_;
  std::vector<Input> mouse_;  // Not yet read; the newest first.
  bool is_ascii_ = false;
  bool has_color_ = false;
};

}  // namespace hotline::tui
