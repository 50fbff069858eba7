// What all screens share: a stack of views, the bottom line, the list of keys and the main loop.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tui/shell/jobs.h"
#include "tui/shell/view.h"

namespace hotline::tui {

// A line that the user types at the bottom.
struct Prompt {
  std::string label;
  std::string text;
  std::function<void(const std::string&)> on_change;  // Escape changes it to "". May be empty.
  std::function<void(const std::string&)> on_enter;   // May be empty.
};

class Shell {
 public:
  Jobs& jobs() { return jobs_; }

  void open(std::unique_ptr<View> view) { views_.push_back(std::move(view)); }
  // Returns to the view below, once the key has been handled.
  void close() { is_closing_ = true; }
  // `q` quits from the view that is open now, and closes those that are opened later.
  void make_home() { home_ = views_.size(); }

  // Shown until the next key.
  void say(std::string message) { message_ = std::move(message); }
  void prompt(Prompt prompt) { prompt_ = std::move(prompt); }

  void draw(Grid& grid);
  void handle(const Input& input);
  bool has_quit() const { return has_quit_; }

  // Takes over the terminal until the user quits.
  void run();

 private:
  Bindings bindings();
  bool type(const Input& input);
  void draw_bottom_line(Canvas line, const Bindings& all) const;

  Jobs jobs_;
  std::vector<std::unique_ptr<View>> views_;
  size_t home_ = 1;
  std::string message_;
  std::optional<Prompt> prompt_;
  bool shows_help_ = false;
  bool is_closing_ = false;
  bool has_quit_ = false;
};

}  // namespace hotline::tui
