#include "tui/views/time_strip.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "tui/shell/widgets.h"

namespace hotline::tui {
namespace {

using analysis::LoadLane;
using analysis::TimeRange;

constexpr int kNameWidth = 5;
constexpr int kScaleWidth = 10;
constexpr int kMostLanes = 5;

std::string seconds(Time time) {
  std::string text = fmt::format("{}.{:06}", time / kNanosPerSecond, time % kNanosPerSecond / 1000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

// What a full bar stands for.
double scale_of(const LoadLane& lane) {
  if (lane.is_gpu) return 100;
  return std::max(lane.peak(), lane.is_percent ? 100 : 1e-9);
}

Style style_of(const LoadLane& lane) { return {lane.is_gpu ? Ink::Gpu : Ink::Warm}; }

void put_name(const Canvas& canvas, const analysis::Loads& loads, int y) {
  const auto gpus = std::ranges::count_if(loads.lanes, &LoadLane::is_gpu);
  const LoadLane& lane = loads.lanes[y];
  const auto number = y - (std::ssize(loads.lanes) - gpus);
  canvas.put(0, y,
             !lane.is_gpu ? lane.name
             : gpus > 1   ? fmt::format("GPU{}", number)
                          : "GPU",
             kBold);
}

}  // namespace

std::string seconds_text(TimeRange range, Time origin) {
  const auto since = [origin](Time time) { return seconds(std::max(time, origin) - origin); };
  return range.end == UINT64_MAX ? fmt::format("from {} s", since(range.begin))
                                 : fmt::format("{}–{} s", since(range.begin), since(range.end));
}

void draw_history(Canvas& canvas, const analysis::Loads& history) {
  const Canvas rows = canvas.take_top(std::min<int>(history.lanes.size(), kMostLanes));
  const int end = rows.width() - kScaleWidth;
  for (int y = 0; y < rows.height(); ++y) {
    const LoadLane& lane = history.lanes[y];
    put_name(rows, history, y);
    const double scale = scale_of(lane);
    auto value = lane.values.rbegin();
    for (int x = end - 1; x >= kNameWidth && value != lane.values.rend(); --x, ++value) {
      rows.put(x, y, bar_letter(*value, scale), style_of(lane));
    }
    if (!lane.is_percent || lane.values.empty() || !lane.values.back()) continue;
    rows.put_right(rows.width(), y, fmt::format("now {:.0f}%", *lane.values.back()));
  }
}

size_t TimeStrip::most_steps(const Canvas& canvas) {
  return std::max(2, canvas.width() - kNameWidth - kScaleWidth);
}

size_t TimeStrip::step_at(int x) const {
  return std::clamp(x - kNameWidth, 0, columns_ - 1) * loads_->steps / columns_;
}

bool TimeStrip::is_chosen(int x, std::optional<TimeRange> chosen) const {
  const Time begin = loads_->origin + step_at(x) * loads_->step;
  return chosen && chosen->begin < begin + loads_->step && chosen->end > begin;
}

void TimeStrip::draw(Canvas& canvas, size_t lanes, std::shared_ptr<const analysis::Loads> loads,
                     std::optional<TimeRange> chosen) {
  Canvas rows = canvas.take_top(std::min<int>(lanes, kMostLanes) + 1);
  loads_ = std::move(loads);
  if (!loads_ || loads_->lanes.empty()) return;
  top_ = rows.top();
  rows_ = rows.height();
  columns_ = static_cast<int>(most_steps(canvas));
  draw_axis(rows.take_bottom(1), chosen);
  for (int y = 0; y < std::min<int>(rows.height(), loads_->lanes.size()); ++y) {
    const LoadLane& lane = loads_->lanes[y];
    put_name(rows, *loads_, y);
    const double scale = scale_of(lane);
    for (int x = kNameWidth; x < kNameWidth + columns_; ++x) {
      rows.put(x, y, bar_letter(lane.values[step_at(x)], scale),
               !chosen || is_chosen(x, chosen) ? style_of(lane) : kFaint);
    }
    if (!lane.is_percent) continue;
    rows.put_right(rows.width(), y, fmt::format("max {:.0f}%", lane.peak()), kFaint);
  }
}

void TimeStrip::draw_axis(const Canvas& line, std::optional<TimeRange> chosen) const {
  const auto style_at = [&](int x) {
    return is_chosen(x, chosen) ? Style{.ink = Ink::Accent, .is_reversed = true} : kFaint;
  };
  for (int x = kNameWidth; x < kNameWidth + columns_; ++x) {
    line.put(x, 0, is_chosen(x, chosen) ? "━" : "─", style_at(x));
  }
  // Marks fall on round times, whether the step begins with 1, 2 or 5.
  const size_t every = loads_->steps * 10 <= static_cast<size_t>(columns_) * 5 ? 5 : 10;
  int free = kNameWidth;
  for (int x = kNameWidth; x < kNameWidth + columns_; ++x) {
    const size_t step = step_at(x);
    if (step % every != 0 || x < free || (x > kNameWidth && step_at(x - 1) == step)) continue;
    free = x + 1;
    for (const char letter : seconds(step * loads_->step) + "s") {
      line.put(free - 1, 0, {&letter, 1},
               free <= kNameWidth + columns_ ? style_at(free - 1) : kFaint);
      ++free;
    }
  }
}

TimeRange TimeStrip::first_range() const {
  const bool has_seconds = end() - loads_->origin >= 4 * kNanosPerSecond;
  const Time length = has_seconds ? kNanosPerSecond : loads_->steps / 10 * loads_->step;
  return {loads_->origin, loads_->origin + std::max(length, loads_->step)};
}

TimeRange TimeStrip::range_between(int x, int other_x) const {
  return {loads_->origin + step_at(std::min(x, other_x)) * loads_->step,
          loads_->origin + (step_at(std::max(x, other_x)) + 1) * loads_->step};
}

std::optional<TimeRange> TimeStrip::parse(std::string_view text) const {
  const std::vector<std::string_view> words = split_words(text, "-, s");
  if (words.size() != 2) return std::nullopt;
  const std::optional<Time> from = analysis::parse_decimal_time(words[0]);
  const std::optional<Time> to = analysis::parse_decimal_time(words[1]);
  const Time length = end() - loads_->origin;
  if (!from || !to || *from >= std::min(*to, length)) return std::nullopt;
  return TimeRange{loads_->origin + *from, loads_->origin + std::min(*to, length)};
}

Bindings TimeStrip::bindings(TimeRange& range) const {
  using namespace keys;
  const auto move = [this, &range](const Input& input) {
    range = {std::clamp(range.begin, loads_->origin, end() - 1), std::min(range.end, end())};
    range.end = std::max(range.end, range.begin + 1);
    const char32_t key = input.key;
    const Time length = range.end - range.begin;
    const Time by = key == kLeft || key == kRight ? loads_->step
                    : key == kHome || key == kEnd ? UINT64_MAX
                                                  : length;
    if (key == kRight || key == kPageDown || key == kEnd) {
      range.begin += std::min(by, end() - range.end);
    } else {
      range.begin -= std::min(by, range.begin - loads_->origin);
    }
    range.end = range.begin + length;
  };
  const auto stretch = [this, &range](const Input& input) {
    range.end = std::min(range.end, end());
    if (input.key != '-' && input.key != kShiftLeft) {
      range.end = std::min(range.end + loads_->step, end());
    } else if (range.end > range.begin + loads_->step) {
      range.end -= loads_->step;
    }
  };
  return {{{kLeft, kRight}, "←→", "Move by a step", move, "move"},
          {{kPageUp, kPageDown, kHome, kEnd}, "PgDn", "Move by its length", move},
          {{'+', '=', '-', kShiftLeft, kShiftRight}, "+-", "Longer, shorter", stretch, "stretch"}};
}

}  // namespace hotline::tui
