#include "tui/shell/shell.h"

#include <algorithm>

#include "tui/screen/terminal.h"
#include "tui/shell/widgets.h"

namespace hotline::tui {
namespace {

using Clock = std::chrono::steady_clock;

// A frame that is whole this soon is shown only then, which spares the eye a flicker.
constexpr std::chrono::milliseconds kPatience(15);

// Below the data, in as many columns as fit.
void draw_help(Canvas& canvas, Bindings all) {
  constexpr int kLabelWidth = 7;
  constexpr int kEntryWidth = 26;
  std::erase_if(all, [](const Binding& binding) { return binding.label.empty(); });
  const int count = static_cast<int>(all.size());
  const int columns = std::max(1, canvas.width() / kEntryWidth);
  const int rows = (count + columns - 1) / columns;
  const Canvas panel = take_panel(canvas, "Keys", rows);
  for (int i = 0; i < count; ++i) {
    const int x = i / rows * (canvas.width() / columns) + kLabelWidth;
    panel.put_right(x, i % rows, all[i].label, {Ink::Accent, true});
    panel.put(x + 1, i % rows, all[i].help);
  }
}

void erase_last_letter(std::string& text) {
  while (!text.empty() && (text.back() & 0xc0) == 0x80) text.pop_back();
  if (!text.empty()) text.pop_back();
}

}  // namespace

Bindings Shell::bindings() {
  const bool quits = views_.size() <= home_;
  return views_.back()->bindings() +
         Bindings{
             {{'?', 'h', keys::kF1}, "?", "Show or hide keys", toggle(shows_help_)},
             {U"q", "q", quits ? "Quit" : "Back",
              on_key([=, this] { (quits ? has_quit_ : is_closing_) = true; })},
             {U"Q", quits ? "" : "Q", "Quit", on_key([this] { has_quit_ = true; })},
         };
}

void Shell::draw(Grid& grid) {
  jobs_.begin_frame();
  Canvas canvas(grid);
  const Canvas bottom = canvas.take_bottom(1);
  if (shows_help_) draw_help(canvas, bindings());
  views_.back()->draw(canvas);
  draw_bottom_line(bottom, bindings());
}

void Shell::draw_bottom_line(Canvas line, const Bindings& all) const {
  const std::string_view corner = jobs_.is_missing() ? "working…" : "? keys";
  const int room = line.width() - width_of(corner) - 1;
  if (prompt_) {
    const int x = line.put(0, 0, prompt_->label, {Ink::Accent, true});
    line.put(line.put(x, 0, cut_start(prompt_->text, room - x)), 0, " ", {.is_reversed = true});
    return;
  }
  if (!message_.empty()) {
    line.put(0, 0, cut_end(message_, line.width()), {Ink::Warning, true});
    return;
  }
  int x = 0;
  for (const Binding& binding : all) {
    const std::string_view key = binding.label.substr(0, binding.label.find(' '));
    if (binding.hint.empty() || x + width_of(key) + 1 + width_of(binding.hint) > room) continue;
    x = line.put(x, 0, key, {Ink::Accent, true});
    x = line.put(x + 1, 0, binding.hint, kFaint) + 2;
  }
  line.put_right(line.width(), 0, corner, {jobs_.is_missing() ? Ink::Warning : Ink::Accent});
}

// False for a key that the view should have, such as an arrow.
bool Shell::type(const Input& input) {
  std::string& text = prompt_->text;
  if (input.key == keys::kEnter) {
    const Prompt done = *std::exchange(prompt_, std::nullopt);
    if (done.on_enter) done.on_enter(done.text);
    return true;
  }
  const bool ends = input.key == keys::kEscape || (input.key == keys::kBackspace && text.empty());
  if (input.is_letter()) {
    append_utf8(text, input.key);
  } else if (input.key == keys::kBackspace) {
    erase_last_letter(text);
  } else if (input.key == keys::kEscape || input.key == keys::kClearLine) {
    text.clear();
  } else {
    prompt_.reset();
    return false;
  }
  if (prompt_->on_change) prompt_->on_change(text);
  if (ends) prompt_.reset();
  return true;
}

void Shell::handle(const Input& input) {
  if (input.key != keys::kRelease) message_.clear();
  if (prompt_ && type(input)) return;
  if (shows_help_ && input.key == keys::kEscape) {
    shows_help_ = false;
    return;
  }
  for (const Binding& binding : bindings()) {
    if (binding.keys.find(input.key) == std::u32string::npos) continue;
    binding.action(input);
    if (input.key != keys::kPress) break;
  }
  if (std::exchange(is_closing_, false) && views_.size() > 1) views_.pop_back();
}

void Shell::run() {
  Terminal terminal;
  for (auto due = Clock::now() + kPatience; !has_quit_;) {
    Grid grid = Terminal::blank_grid();
    draw(grid);
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now());
    if (jobs_.is_missing() && jobs_.await_any(left)) continue;
    terminal.show(grid);
    std::optional<Input> input = terminal.read();
    if (!input) {
      if (!terminal.wait(jobs_.descriptor())) return;
      input = terminal.read();
    }
    due = Clock::now() + kPatience;
    if (input) handle(*input);
  }
}

}  // namespace hotline::tui
