#include "tui/views/row_painter.h"

#include <fmt/format.h>

#include <algorithm>

#include "tui/screen/folding.h"
#include "tui/shell/widgets.h"

namespace hotline::tui {
namespace {

using analysis::Direction;
using analysis::Key;
using analysis::Weight;

constexpr int kShareWidth = 8;
constexpr int kSamplesWidth = 10;
constexpr int kPeriodWidth = 16;

Key main_key(const std::vector<Key>& keys) {
  for (const Key key : {Key::FromFunction, Key::Function, Key::ToFunction, Key::SourceLine}) {
    if (std::ranges::count(keys, key) > 0) return key;
  }
  return keys.back();
}

// By the rows that matter, so that it does not change while scrolling.
int width_for(const RankedRows& ranking, Key key) {
  constexpr size_t kRowsMeasured = 100;
  const int mark = names_function(key) ? width_of(" [k]") : 0;
  int width = width_of(ranking.question.settings->wording.title(key));
  for (uint32_t row = 0; row < std::min(ranking.table.rows.size(), kRowsMeasured); ++row) {
    width = std::max(width, width_of(label_of(ranking, key, row)) + mark);
  }
  return width;
}

struct Figures {
  std::optional<Weight> self;
  std::optional<Weight> total;
};

Figures figures_of(const RankedRows& ranking, const Line& line, size_t event) {
  if (line.kind == Line::Kind::Row) {
    const analysis::Cost& cost = ranking.cost_of(line.row, event);
    return {cost.self, ranking.question.has_totals ? std::optional(cost.total) : std::nullopt};
  }
  if (event > 0) return {};
  const analysis::CallNode& node = line.tree->nodes[line.node];
  const bool is_rest = line.kind == Line::Kind::Rest;
  const Weight weight = is_rest ? line.tree->pruned(node) : node.total;
  if (line.tree->question.is_of_own_samples) return {weight, {}};
  const bool has_self =
      line.tree->question.direction == Direction::ToCallees && !is_rest && node.ending.samples > 0;
  return {has_self ? std::optional(node.ending) : std::nullopt, weight};
}

}  // namespace

RowPainter::RowPainter(const RankedRows& ranking, RowStyle style, int width)
    : ranking_(ranking),
      settings_(*ranking.question.settings),
      style_(style),
      main_{main_key(ranking.question.rows.keys)} {
  lay_out_figures(width);
  lay_out_keys(width);
}

void RowPainter::add_figure(std::string title, int width, Figure::Kind kind, size_t event) {
  const int begin = figures_.empty() ? 0 : figures_.back().end;
  figures_.push_back({std::move(title), kind, event, begin + width});
}

// The other events show the share that the first is ranked by.
void RowPainter::lay_out_figures(int width) {
  using enum Figure::Kind;
  const RowsQuestion& asked = ranking_.question;
  const bool is_marked = style_.has_total_column || asked.events.size() > 1;
  const auto add_event = [&](std::string_view mark, size_t column, Figure::Kind kind) {
    const std::string title = fmt::format("{}{}", mark,
                                          cut_end(asked.snapshot->events[asked.events[column]].name,
                                                  std::max(kShareWidth, width / 8)));
    add_figure(title, std::max(kShareWidth, width_of(title) + 1), kind, column);
  };
  if (asked.events.size() > 1 && !style_.has_total_column) {
    add_event("↓", 0, Self);
  } else if (asked.rows.counts_branches) {
    add_figure("Taken", kShareWidth, Self);
  } else {
    add_figure(is_marked && !asked.ranks_by_total ? "↓Self" : "Self", kShareWidth, Self);
  }
  if (style_.has_total_column)
    add_figure(asked.ranks_by_total ? "↓Total" : "Total", kShareWidth, Total);
  if (settings_.shows_samples) add_figure("Samples", kSamplesWidth, Samples);
  if (settings_.shows_period) add_figure("Period", kPeriodWidth, Period);
  for (size_t column = 1; column < asked.events.size(); ++column) {
    if (figures_.back().end + kShareWidth > width * 2 / 3) break;
    add_event("", column, asked.ranks_by_total ? Total : Self);
  }
}

void RowPainter::lay_out_keys(int width) {
  constexpr int kWidestMain = 150;  // Beyond this, the eye loses the row.
  std::vector<Key> keys =
      ranking_.question.is_nested ? std::vector<Key>() : ranking_.question.rows.keys;
  std::erase_if(keys, [&](Key key) {
    return key == main_.key || std::ranges::count(ranking_.constant_keys, key) > 0;
  });
  std::ranges::reverse(keys);
  // The two ends of a branch share the room.
  const bool has_target = std::ranges::any_of(keys, names_function);
  std::ranges::stable_partition(keys, names_function);
  main_.x = figures_.back().end + 1;
  int room = width - main_.x;
  for (const Key key : keys) {
    const int widest = names_function(key) ? (room - kShareWidth) / 2 : std::max(8, width / 6);
    const int needed = std::min(width_for(ranking_, key), widest);
    if (room - needed - 1 < width / (has_target ? 4 : 3)) break;
    others_.push_back({key, 0, needed});
    room -= needed + 1;
  }
  main_.width = std::min(room, has_target ? width_for(ranking_, main_.key) + 2 : kWidestMain);
  int x = main_.x + main_.width + 1;
  for (Column& column : others_) column.x = std::exchange(x, x + column.width + 1);
}

std::string RowPainter::constants() const {
  std::vector<std::string> values;
  values.reserve(ranking_.constant_keys.size());
  for (const Key key : ranking_.constant_keys) values.push_back(label_of(ranking_, key, 0));
  values.erase(std::ranges::unique(values).begin(), values.end());
  return fmt::format("{}", fmt::join(values, " · "));
}

void RowPainter::draw_titles(const Canvas& line) const {
  line.fill(0, 0, line.width(), " ", kTitle);
  for (const Figure& figure : figures_) line.put_right(figure.end, 0, figure.title, kTitle);
  std::string title = settings_.wording.title(main_.key);
  if (ranking_.question.is_nested) {
    const auto titles =
        ranking_.question.rows.keys | std::views::transform(settings_.wording.title);
    title = fmt::format("{}", fmt::join(titles, " › "));
  }
  if (style_.has_paths) {
    title = fmt::format("  {}, with {}", title,
                        style_.direction == Direction::ToCallers ? "callers" : "callees");
  }
  line.put(main_.x + (style_.has_paths ? 0 : 1), 0, cut_end(title, main_.width), kTitle);
  for (const Column& column : others_) {
    line.put(column.x, 0, cut_end(settings_.wording.title(column.key), column.width), kTitle);
  }
}

void RowPainter::draw_figures(const Canvas& canvas, int y, const Line& line) const {
  const bool is_row = line.kind == Line::Kind::Row;
  // A tree can be a snapshot behind its row, and must then be measured against its own.
  const bool is_current = is_row || line.tree->question.snapshot == ranking_.question.snapshot ||
                          ranking_.question.is_relative;
  for (const Figure& figure : figures_) {
    using enum Figure::Kind;
    const auto [self, total] = figures_of(ranking_, line, figure.event);
    if (figure.kind == Samples || figure.kind == Period) {
      const Weight counted = is_row ? *self : total.value_or(self.value_or(Weight{}));
      canvas.put_right(figure.end, y,
                       std::to_string(figure.kind == Samples ? counted.samples : counted.period));
      continue;
    }
    const bool is_total = figure.kind == Total || (!self && !style_.has_total_column);
    const std::optional<Weight>& weight = is_total ? total : self;
    if (!weight) continue;
    const Weight& whole = is_current ? ranking_.whole(figure.event) : line.tree->in_scope;
    const double share = analysis::percent(weight->period, whole.period);
    const Ink ink = weight->samples == 0 ? Ink::Faint : is_row ? heat(share) : Ink::Plain;
    canvas.put_right(figure.end, y, percent_text(share), {ink});
  }
}

void RowPainter::draw_text(const Canvas& canvas, int x, int y, const std::string& text,
                           Style style) const {
  canvas.put(x, y, text, style);
  const std::optional<size_t> at = find_text(text, style_.search);
  if (!at) return;
  canvas.put(x + width_of(text.substr(0, *at)), y, text.substr(*at, style_.search.size()),
             {Ink::Warning, true});
}

void RowPainter::draw_function(const Canvas& canvas, int y, const Column& column,
                               NamedFunction named) const {
  const Function& function = named.profile->functions[named.id];
  const Privilege privilege = named.profile->modules[function.module].privilege;
  const bool is_kernel = privilege == Privilege::Kernel || privilege == Privilege::GuestKernel;
  const std::string_view mark = function.kind == FunctionKind::Inlined ? " (inlined)"
                                : is_kernel                            ? " [k]"
                                                                       : "";
  const std::string name =
      fold_name(settings_.wording.name(function), column.width - width_of(mark));
  draw_text(canvas, column.x, y, name, {});
  canvas.put(column.x + width_of(name), y, mark, kFaint);
}

void RowPainter::draw_label(const Canvas& canvas, int y, const Column& column, uint32_t row,
                            Style style) const {
  if (names_function(column.key)) {
    return draw_function(canvas, y, column, function_of(ranking_, column.key, row));
  }
  draw_text(canvas, column.x, y, cut_end(label_of(ranking_, column.key, row), column.width), style);
}

void RowPainter::draw(const Canvas& canvas, int y, const Line& line) const {
  draw_figures(canvas, y, line);
  int x = canvas.put(main_.x, y, cut_start(line.guides, main_.width / 3), kFaint);
  if (line.kind == Line::Kind::Rest) {
    canvas.put(x + 2, y, "smaller ones", kFaint);
    return;
  }
  if (style_.has_paths || ranking_.is_sum(line.row)) {
    const std::string_view link = style_.direction == Direction::ToCallers ? "←" : "→";
    const std::string_view leaf = line.kind == Line::Kind::Link ? link : "─";
    x = canvas.put(x, y, line.is_open ? "▾" : line.can_open ? "▸" : leaf, kFaint);
  }
  Column rest{main_.key, x + 1, main_.x + main_.width - x - 1};
  if (line.kind == Line::Kind::Row) {
    const RowsQuestion& asked = ranking_.question;
    if (asked.is_nested) rest.key = asked.rows.keys[ranking_.table.rows[line.row].level];
    draw_label(canvas, y, rest, line.row, {});
    for (const Column& column : others_) draw_label(canvas, y, column, line.row, kFaint);
    return;
  }
  const NamedFunction function = function_of(ranking_, line);
  draw_function(canvas, y, rest, function);
  const auto column = std::ranges::find(others_, Key::Module, &Column::key);
  if (column == others_.end()) return;
  const Profile& profile = *function.profile;
  const std::string module = short_name(profile.modules[profile.functions[function.id].module]);
  draw_text(canvas, column->x, y, cut_end(module, column->width), kFaint);
}

}  // namespace hotline::tui
