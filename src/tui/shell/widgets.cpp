#include "tui/shell/widgets.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace hotline::tui {
namespace {

size_t less(size_t number, size_t by) { return number - std::min(number, by); }

}  // namespace

void Cursor::fit(size_t count, const Canvas& canvas) {
  count_ = count;
  height_ = canvas.height();
  first_row_ = canvas.top();
  at_ = std::min(at_, less(count, 1));
  top_ = std::max(top_, less(at_ + margin() + 1, height_));
  top_ = std::min({top_, less(at_, margin()), less(count, height_)});
}

void Cursor::follow(size_t line) {
  top_ = less(line, less(at_, top_));
  at_ = line;
}

void Cursor::jump_to(size_t line) {
  if (line < top_ + margin() || line + margin() >= top_ + height_) top_ = less(line, height_ / 2);
  at_ = line;
}

void Cursor::reveal(size_t line) { top_ = std::max(top_, less(line + 1, height_)); }

void Cursor::obey(const Input& input) {
  constexpr size_t kWheelLines = 3;
  const size_t page = std::max<size_t>(1, less(height_, 1));
  const auto scroll = [this](size_t lines, bool down) {
    top_ = down ? top_ + lines : less(top_, lines);
    at_ = down ? at_ + lines : less(at_, lines);
  };
  const char32_t key = input.key;
  if (key == keys::kUp) at_ = less(at_, 1);
  if (key == keys::kDown) ++at_;
  if (key == keys::kHome || key == '<') at_ = 0;
  if (key == keys::kEnd || key == '>') at_ = count_;
  if (key == keys::kPageUp || key == keys::kPageDown || key == ' ')
    scroll(page, key != keys::kPageUp);
  if (key == keys::kWheelUp || key == keys::kWheelDown)
    scroll(kWheelLines, key == keys::kWheelDown);
  if (key == keys::kPress && input.y >= first_row_ && top_ + (input.y - first_row_) < bottom()) {
    at_ = top_ + (input.y - first_row_);
  }
  at_ = std::min(at_, less(count_, 1));
}

Bindings Cursor::bindings(const std::function<void(bool)>& moved) {
  using namespace keys;
  return {
      {{kUp, kDown, kHome, kEnd, '<', '>', kPageUp, kPageDown, ' ', kWheelUp, kWheelDown, kPress},
       "↑ ↓",
       "Move; also PgUp…",
       [this, moved](const Input& input) {
         const size_t before = at_;
         obey(input);
         if (at_ != before || input.key != kPress) moved(at_ >= before);
       }}};
}

Canvas take_panel(Canvas& canvas, std::string_view title, int rows) {
  Canvas panel = canvas.take_bottom(std::min(rows + 1, canvas.height() * 2 / 3));
  const Canvas rule = panel.take_top(1);
  rule.fill(0, 0, rule.width(), "─", kFaint);
  rule.put(1, 0, fmt::format(" {} ", title), kBold);
  return panel;
}

void draw_text_panel(Canvas& canvas, std::string_view title, std::span<const std::string> texts) {
  std::vector<std::string> rows;
  for (const std::string& text : texts) {
    std::ranges::move(wrap(text, canvas.width() - 1), std::back_inserter(rows));
  }
  const Canvas panel = take_panel(canvas, title, static_cast<int>(rows.size()));
  for (size_t y = 0; y < rows.size(); ++y) panel.put(1, static_cast<int>(y), rows[y]);
  if (static_cast<int>(rows.size()) > panel.height()) {
    panel.put_right(panel.width(), panel.height() - 1, "…", kBold);
  }
}

void draw_notice(const Canvas& canvas, std::string_view text) {
  int y = 1;
  for (const std::string& row : wrap(text, canvas.width() - 4)) canvas.put(2, y++, row);
}

std::string_view bar_letter(std::optional<double> value, double full) {
  constexpr auto kBars =
      std::to_array<std::string_view>({" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  if (!value) return "·";
  return *value > 0 ? kBars[std::clamp<long>(std::lround(*value * 8 / full), 1, 8)] : kBars[0];
}

std::string percent_text(double percent) { return fmt::format("{:.2f}%", percent); }

std::optional<size_t> find_text(std::string_view text, std::string_view part) {
  const auto lower = [](char c) { return absl::ascii_tolower(static_cast<unsigned char>(c)); };
  const auto found = std::ranges::search(text, part, {}, lower, lower);
  return found.empty() ? std::nullopt : std::optional<size_t>(found.begin() - text.begin());
}

}  // namespace hotline::tui
