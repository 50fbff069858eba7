// The lines of the first screen, kept up to date with the session: it asks for the rows and for the
// paths of the open ones.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tui/shell/widgets.h"
#include "tui/views/outline.h"
#include "tui/views/session.h"

namespace hotline::tui {

class FunctionList {
 public:
  explicit FunctionList(Session& session);

  // The user's choices. They take effect with the next update().
  bool ranks_by_total;
  analysis::Direction direction;
  bool is_nested;
  std::string search;
  Cursor cursor;

  void update();
  // Start on what the next key may need: the selected row's paths, the other order, the rows of a
  // zoom. There must be a selected line.
  void foresee_paths(analysis::Direction towards);
  void foresee_other_order();
  void foresee_rows(const Focus& focus);

  // Null until the first rows are known. They may answer an earlier question.
  const std::shared_ptr<const RankedRows>& ranking() const { return ranking_; }
  const std::vector<Line>& lines() const { return outline_.lines(); }
  const Line* selected() const {
    return cursor.at() < lines().size() ? &lines()[cursor.at()] : nullptr;
  }
  bool has_totals() const;
  // Why rows cannot be opened; empty if they can.
  std::string path_problem() const;

  // The cursor stays with this line when the rows change. Without one, it is on the first.
  std::optional<analysis::Identity> place() const { return place_; }
  void set_place(std::optional<analysis::Identity> place);
  void select(size_t line);

  void toggle_selected();
  void open_heaviest();
  void close_all();

 private:
  bool nests() const;
  RowsQuestion question(bool with_totals) const;
  TreeQuestion question_of(uint32_t row, analysis::Direction towards) const;
  void update_ranking();
  void update_trees();
  void list_matches();
  void rebuild();

  Session& session_;
  Answers<RowsQuestion, RankedRows> self_rows_;
  Answers<RowsQuestion, RankedRows> total_rows_;
  Answers<TreeQuestion, Tree> trees_;

  std::shared_ptr<const RankedRows> ranking_;
  std::vector<uint32_t> matches_;
  std::optional<std::string> matched_search_;
  Outline outline_;
  std::optional<analysis::Identity> place_;
  bool is_stale_ = true;
  bool reveals_ = false;
};

}  // namespace hotline::tui
