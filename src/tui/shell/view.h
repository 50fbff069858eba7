// One screen of the browser, and its keys as a table that drives both their effect and the help.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tui/screen/grid.h"
#include "tui/screen/input.h"

namespace hotline::tui {

struct Binding {
  std::u32string keys;
  std::string_view label;  // How help spells the keys; empty to leave them out.
  std::string_view help;   // Short, so that three fit side by side in 80 columns.
  std::function<void(const Input&)> action;
  std::string_view hint;  // A word for the bottom line, if the key deserves a place there.
};

// The first that has a key gets it. A click goes to all that have it, for each to check its place.
using Bindings = std::vector<Binding>;

inline Bindings operator+(Bindings first, const Bindings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// An action that does not care which of its keys was pressed.
template <typename Action>
auto on_key(Action action) {
  return [action](const Input&) { action(); };
}

inline auto toggle(bool& flag) {
  return [&flag](const Input&) { flag = !flag; };
}

class View {
 public:
  View() = default;
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  virtual ~View() = default;

  // Called before each key, so a key acts on what was last drawn.
  virtual void draw(Canvas canvas) = 0;
  virtual Bindings bindings() = 0;
};

}  // namespace hotline::tui
