// Load over time as rows of bars, and the choice of a range in them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "analysis/browsing/loads.h"
#include "tui/shell/view.h"

namespace hotline::tui {

// "1.5–3 s", counted from `origin`.
std::string seconds_text(analysis::TimeRange range, Time origin);

// For live views: a column for each step, the newest on the right. Splits its rows off the top.
void draw_history(Canvas& canvas, const analysis::Loads& history);

class TimeStrip {
 public:
  static size_t most_steps(const Canvas& canvas);

  // Splits its rows off the top. They stay blank while `loads` is null, so that nothing jumps.
  void draw(Canvas& canvas, size_t lanes, std::shared_ptr<const analysis::Loads> loads,
            std::optional<analysis::TimeRange> chosen);
  void hide() { rows_ = 0; }
  bool contains(const Input& click) const { return click.y >= top_ && click.y < top_ + rows_; }

  // The rest need loads to have been drawn.
  analysis::TimeRange first_range() const;
  analysis::TimeRange range_between(int x, int other_x) const;
  // "1.5-3"
  std::optional<analysis::TimeRange> parse(std::string_view text) const;
  // They move and stretch `range`.
  Bindings bindings(analysis::TimeRange& range) const;

 private:
  size_t step_at(int x) const;
  Time end() const { return loads_->origin + loads_->steps * loads_->step; }
  void draw_axis(const Canvas& line, std::optional<analysis::TimeRange> chosen) const;
  bool is_chosen(int x, std::optional<analysis::TimeRange> chosen) const;

  std::shared_ptr<const analysis::Loads> loads_;
  int top_ = 0;
  int rows_ = 0;
  int columns_ = 1;
};

}  // namespace hotline::tui
