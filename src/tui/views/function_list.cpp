#include "tui/views/function_list.h"

#include <algorithm>

#include "tui/views/row_labels.h"

namespace hotline::tui {

using analysis::Direction;
using analysis::Key;

FunctionList::FunctionList(Session& session)
    : ranks_by_total(session.settings().ranks_by_total),
      direction(session.settings().direction),
      is_nested(session.settings().query.is_hierarchy),
      session_(session),
      self_rows_(session.shell().jobs()),
      total_rows_(session.shell().jobs()),
      trees_(session.shell().jobs()) {}

// A filter looks for rows at any level, so it shows them plainly.
bool FunctionList::nests() const {
  const RowKind& rows = session_.focus().rows;
  return is_nested && search.empty() && rows.keys.size() > 1 && !rows.counts_branches;
}

// A process's total is its self cost.
bool FunctionList::has_totals() const {
  const RowKind& rows = session_.focus().rows;
  return (session_.settings().shows_totals || ranks_by_total) && session_.stack_problem().empty() &&
         !rows.counts_branches && !nests() &&
         std::ranges::any_of(rows.keys, [](Key key) { return key >= Key::Module; });
}

std::string FunctionList::path_problem() const {
  if (ranking_ && ranking_->question.rows.counts_branches) {
    return "Call paths belong to functions; b lists those.";
  }
  if (ranking_ && ranking_->question.grouping().needs_source()) {
    return "Call paths belong to functions; s lists those.";
  }
  return session_.stack_problem();
}

RowsQuestion FunctionList::question(bool with_totals) const {
  const RowKind& rows = session_.focus().rows;
  return {session_.scope(),
          rows,
          rows.counts_branches ? std::vector<size_t>() : session_.shown_events(),
          nests(),
          with_totals,
          with_totals && ranks_by_total,
          session_.is_relative()};
}

TreeQuestion FunctionList::question_of(uint32_t row, Direction towards) const {
  constexpr double kLeastPercentOfRow = 0.2;
  const RowsQuestion& asked = ranking_->question;
  const analysis::ReportRow& shown = ranking_->table.rows[row];
  const analysis::Cost& cost = ranking_->cost_of(row);
  // Sorted by self, callers explain the self cost. A function that has none explains its total.
  const bool is_own =
      !shown.code.function.valid() ||
      (towards == Direction::ToCallers && !asked.ranks_by_total && cost.self.samples > 0);
  return {{asked.snapshot, asked.settings,
           analysis::filter_of_row(asked.profile(), asked.filter, ranking_->grouping_of(row), shown,
                                   is_own)},
          towards,
          shown.code.function,
          {},
          is_own,
          analysis::least_period(kLeastPercentOfRow, (is_own ? cost.self : cost.total).period)};
}

// Self cost is known many times sooner than totals, so it is shown first.
void FunctionList::update_ranking() {
  if (session_.focus().rows.counts_branches && session_.snapshot()->is_partial) {
    return session_.shell().jobs().note_missing();
  }
  const RowsQuestion full = question(has_totals() && session_.scope().has_stacks());
  std::shared_ptr<const RankedRows> found = full.has_totals ? total_rows_.find(full) : nullptr;
  if (!found) {
    RowsQuestion shown = ranking_ ? ranking_->question : RowsQuestion{};
    shown.snapshot = full.snapshot;
    const bool is_only_old = shown == full || shown == question(false);
    const bool skips_self = full.has_totals && ranking_ && (is_only_old || full.ranks_by_total);
    if (!skips_self) found = self_rows_.ask(question(false));
    if (full.has_totals && (skips_self || found)) total_rows_.ask(full);
  }
  if (!found || found == ranking_) return;
  const auto samples_of = [](const RowsQuestion& it) {
    return std::tie(it.filter, it.rows, it.ranks_by_total);
  };
  if (ranking_ && samples_of(ranking_->question) != samples_of(found->question)) {
    for (auto& [identity, open] : outline_.open_rows()) open.tree.reset();
  }
  ranking_ = std::move(found);
  matched_search_.reset();
}

void FunctionList::list_matches() {
  matches_.clear();
  // Among functions, a command's name would match nearly every row.
  std::vector<Key> keys = ranking_->question.rows.keys;
  if (std::ranges::any_of(keys, names_function)) std::erase_if(keys, std::not_fn(names_function));
  const bool lists_all = search.empty() || ranking_->question.is_nested;
  for (uint32_t row = 0; row < ranking_->table.rows.size(); ++row) {
    const auto has_it = [&](Key key) {
      return find_text(label_of(*ranking_, key, row), search).has_value();
    };
    if (lists_all || std::ranges::any_of(keys, has_it)) matches_.push_back(row);
  }
  matched_search_ = search;
  is_stale_ = true;
}

void FunctionList::update_trees() {
  for (auto& [identity, open] : outline_.open_rows()) {
    if (!open.row || ranking_->is_sum(*open.row) || !path_problem().empty()) continue;
    if (!ranking_->question.has_stacks()) return session_.shell().jobs().note_missing();
    const TreeQuestion wanted = question_of(*open.row, direction);
    if (open.tree && open.tree->question == wanted) continue;
    std::shared_ptr<const Tree> tree = trees_.ask(wanted);
    if (tree || (open.tree && open.tree->question.direction != direction)) {
      open.tree = std::move(tree);
      is_stale_ = true;
    }
  }
}

void FunctionList::rebuild() {
  outline_.build(*ranking_, matches_);
  is_stale_ = false;
  const auto found = place_ ? std::ranges::find(lines(), *place_, &Line::identity) : lines().end();
  if (found != lines().end()) {
    cursor.follow(found - lines().begin());
  } else {
    cursor.move_to(0);
  }
  if (reveals_ && selected() != nullptr && outline_.last_below(cursor.at()) > cursor.at()) {
    cursor.reveal(outline_.last_below(cursor.at()));
    reveals_ = false;
  }
}

void FunctionList::update() {
  update_ranking();
  if (!ranking_) return;
  if (matched_search_ != search) list_matches();
  if (is_stale_) rebuild();
  update_trees();
  if (is_stale_) rebuild();
}

void FunctionList::foresee_paths(Direction towards) {
  if (!path_problem().empty() || ranking_->is_sum(selected()->row)) return;
  if (ranking_->question.has_stacks()) trees_.foresee(question_of(selected()->row, towards));
}

void FunctionList::foresee_other_order() {
  if (!has_totals()) return;
  RowsQuestion other = question(true);
  other.ranks_by_total = !other.ranks_by_total;
  total_rows_.foresee(other);
}

void FunctionList::foresee_rows(const Focus& focus) {
  RowsQuestion zoomed = question(has_totals());
  zoomed.filter = session_.scope_of(focus).filter;
  (zoomed.has_totals ? total_rows_ : self_rows_).foresee(zoomed);
  session_.foresee_loads(focus);
}

void FunctionList::set_place(std::optional<analysis::Identity> place) {
  place_ = place;
  is_stale_ = true;
}

void FunctionList::select(size_t line) {
  cursor.move_to(line);
  reveals_ = false;
  place_ = selected() != nullptr ? std::optional(selected()->identity) : std::nullopt;
}

void FunctionList::toggle_selected() {
  select(selected()->can_open ? cursor.at() : selected()->parent);
  outline_.toggle(cursor.at());
  reveals_ = !selected()->is_open;
  is_stale_ = true;
}

void FunctionList::open_heaviest() {
  while (selected()->kind != Line::Kind::Row) cursor.move_to(selected()->parent);
  select(cursor.at());
  const Column<analysis::ReportRow>& rows = ranking_->table.rows;
  uint32_t row = selected()->row;
  for (; ranking_->is_sum(row) && row + 1 < rows.size(); ++row) {
    outline_.open_heaviest(ranking_->identities[row]);
  }
  if (path_problem().empty()) outline_.open_heaviest(ranking_->identities[row]);
  reveals_ = is_stale_ = true;
}

void FunctionList::close_all() {
  if (selected() != nullptr) {
    size_t line = cursor.at();
    while (lines()[line].parent != line) line = lines()[line].parent;
    place_ = lines()[line].identity;
  }
  outline_.open_rows().clear();
  is_stale_ = true;
}

}  // namespace hotline::tui
