#include "tui/views/row_painter.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.h"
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
  for (const Key key : {Key::Function, Key::SourceLine}) {
    if (std::ranges::count(keys, key) > 0) return key;
  }
  return keys.back();
}

// By the rows that matter, so that it does not change while scrolling.
int width_for(const RankedRows& ranking, Key key) {
  constexpr size_t kRowsMeasured = 100;
  int width = width_of(ranking.question.settings->wording.title(key));
  for (uint32_t row = 0; row < std::min(ranking.table.rows.size(), kRowsMeasured); ++row) {
    width = std::max(width, width_of(label_of(ranking, key, row)));
  }
  return width;
}

struct Figures {
  std::optional<Weight> self;
  std::optional<Weight> total;
};

Figures figures_of(const RankedRows& ranking, const Line& line) {
  if (line.kind == Line::Kind::Row) {
    const analysis::Cost& cost = ranking.cost_of(line.row);
    return {cost.self, ranking.question.has_totals ? std::optional(cost.total) : std::nullopt};
  }
  const analysis::CallNode& node = line.tree->nodes[line.node];
  const bool is_rest = line.kind == Line::Kind::Rest;
  const Weight weight = is_rest ? line.tree->pruned(node) : node.total;
  if (line.tree->question.is_of_own_samples) return {weight, {}};
  const bool has_self =
      line.tree->question.direction == Direction::ToCallees && !is_rest && node.ending.samples > 0;
  return {has_self ? std::optional(node.ending) : std::nullopt, weight};
}

}  // namespace

NamedFunction function_of(const RankedRows& ranking, const Line& line) {
  if (line.kind == Line::Kind::Rest) return {};
  if (line.kind == Line::Kind::Row) {
    return {&ranking.question.profile(), ranking.table.rows[line.row].code.function};
  }
  return {&line.tree->question.profile(), line.tree->nodes[line.node].function};
}

std::vector<std::string> full_names(const Wording& wording, const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  const std::string_view how = function.kind == FunctionKind::Inlined ? "inlined in" : "in";
  return {wording.name(function), fmt::format("{} {}", how, profile.modules[function.module].path)};
}

std::string label_of(const RankedRows& ranking, Key key, uint32_t row) {
  const Wording& wording = ranking.question.settings->wording;
  const Profile& profile = ranking.question.profile();
  const analysis::ReportRow& shown = ranking.table.rows[row];
  if (key == Key::Function) return wording.name(profile.functions[shown.code.function]);
  return std::string(trim(wording.label(key, profile, shown)));
}

RowPainter::RowPainter(const RankedRows& ranking, RowStyle style, int width)
    : ranking_(ranking),
      settings_(*ranking.question.settings),
      style_(style),
      main_{main_key(ranking.question.keys)} {
  main_.x = kShareWidth * (style.has_total_column ? 2 : 1) + 1 +
            (settings_.shows_samples ? kSamplesWidth : 0) +
            (settings_.shows_period ? kPeriodWidth : 0);
  constexpr int kWidestMain = 150;  // Beyond this, the eye loses the row.
  int room = width - main_.x;
  const int widest = std::max(8, width / 6);
  for (const Key key : ranking.question.keys | std::views::reverse) {
    if (key == main_.key || std::ranges::count(ranking.constant_keys, key) > 0) continue;
    const int needed = std::min(width_for(ranking, key), widest);
    if (room - needed - 1 < width / 3) break;
    others_.push_back({key, 0, needed});
    room -= needed + 1;
  }
  main_.width = std::min(room, kWidestMain);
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
  int x = 0;
  const auto put_figure = [&](int width, std::string_view title) {
    line.put_right(x += width, 0, title, kTitle);
  };
  const bool by_total = ranking_.question.ranks_by_total;
  const bool is_marked = style_.has_total_column;
  put_figure(kShareWidth, is_marked && !by_total ? "↓Self" : "Self");
  if (style_.has_total_column) put_figure(kShareWidth, by_total ? "↓Total" : "Total");
  if (settings_.shows_samples) put_figure(kSamplesWidth, "Samples");
  if (settings_.shows_period) put_figure(kPeriodWidth, "Period");
  std::string title = settings_.wording.title(main_.key);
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
  const auto [self, total] = figures_of(ranking_, line);
  const bool is_row = line.kind == Line::Kind::Row;
  // A tree can be a snapshot behind its row, and must then be measured against its own.
  const bool is_current = is_row || line.tree->question.snapshot == ranking_.question.snapshot ||
                          ranking_.question.is_relative;
  const uint64_t whole = (is_current ? ranking_.whole() : line.tree->in_scope).period;
  int x = 0;
  const auto put_share = [&](const std::optional<Weight>& weight) {
    x += kShareWidth;
    if (!weight) return;
    const double share = analysis::percent(weight->period, whole);
    const Ink ink = weight->samples == 0 ? Ink::Faint : is_row ? heat(share) : Ink::Plain;
    canvas.put_right(x, y, percent_text(share), {ink});
  };
  put_share(self ? self : style_.has_total_column ? std::nullopt : total);
  if (style_.has_total_column) put_share(total);
  const Weight counted = is_row ? *self : total.value_or(self.value_or(Weight{}));
  if (settings_.shows_samples)
    canvas.put_right(x += kSamplesWidth, y, std::to_string(counted.samples));
  if (settings_.shows_period)
    canvas.put_right(x += kPeriodWidth, y, std::to_string(counted.period));
}

void RowPainter::draw_text(const Canvas& canvas, int x, int y, const std::string& text,
                           Style style) const {
  canvas.put(x, y, text, style);
  const std::optional<size_t> at = find_text(text, style_.search);
  if (!at) return;
  canvas.put(x + width_of(text.substr(0, *at)), y, text.substr(*at, style_.search.size()),
             {Ink::Warning, true});
}

void RowPainter::draw_function(const Canvas& canvas, int x, int y, NamedFunction named) const {
  const Function& function = named.profile->functions[named.id];
  const Privilege privilege = named.profile->modules[function.module].privilege;
  const bool is_kernel = privilege == Privilege::Kernel || privilege == Privilege::GuestKernel;
  const std::string_view mark = function.kind == FunctionKind::Inlined ? " (inlined)"
                                : is_kernel                            ? " [k]"
                                                                       : "";
  const std::string name =
      fold_name(settings_.wording.name(function), main_.x + main_.width - x - width_of(mark));
  draw_text(canvas, x, y, name, {});
  canvas.put(x + width_of(name), y, mark, kFaint);
}

void RowPainter::draw(const Canvas& canvas, int y, const Line& line) const {
  draw_figures(canvas, y, line);
  int x = canvas.put(main_.x, y, cut_start(line.guides, main_.width / 3), kFaint);
  if (line.kind == Line::Kind::Rest) {
    canvas.put(x + 2, y, "smaller ones", kFaint);
    return;
  }
  if (style_.has_paths) {
    const std::string_view link = style_.direction == Direction::ToCallers ? "←" : "→";
    const std::string_view leaf = line.kind == Line::Kind::Link ? link : "─";
    x = canvas.put(x, y, line.is_open ? "▾" : line.can_open ? "▸" : leaf, kFaint);
  }
  ++x;
  const bool is_row = line.kind == Line::Kind::Row;
  const NamedFunction function = function_of(ranking_, line);
  if (!is_row || main_.key == Key::Function) {
    draw_function(canvas, x, y, function);
  } else {
    draw_text(canvas, x, y,
              cut_end(label_of(ranking_, main_.key, line.row), main_.x + main_.width - x), {});
  }
  for (const Column& column : others_) {
    if (!is_row && column.key != Key::Module) continue;
    const Profile& profile = *function.profile;
    const std::string label = is_row ? label_of(ranking_, column.key, line.row)
                                     : profile.modules[profile.functions[function.id].module].name;
    draw_text(canvas, column.x, y, cut_end(label, column.width), kFaint);
  }
}

}  // namespace hotline::tui
