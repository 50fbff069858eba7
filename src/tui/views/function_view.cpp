#include "tui/views/function_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "tui/views/annotation_view.h"
#include "tui/views/flame_view.h"
#include "tui/views/function_list.h"
#include "tui/views/row_painter.h"
#include "tui/views/zooming.h"

namespace hotline::tui {
namespace {

using analysis::Key;

// Functions, modules, processes, threads, commands, and the keys of --sort if those differ.
void step_grouping(Session& session, bool forwards) {
  std::vector<RowKind> kinds = {
      function_rows(), {{Key::Module}}, {{Key::Process}}, {{Key::Thread}}, {{Key::Comm}}};
  const RowKind given{session.settings().query.grouping.keys, session.settings().counts_branches};
  if (std::ranges::count(kinds, given) == 0) kinds.push_back(given);
  RowKind& rows = session.focus().rows;
  const size_t at = std::ranges::find(kinds, rows) - kinds.begin();
  rows = kinds[(at + (forwards ? 1 : kinds.size() - 1)) % kinds.size()];
}

class FunctionView final : public View {
 public:
  explicit FunctionView(Session& session)
      : session_(session), list_(session), zooming_(session, list_) {}

  void draw(Canvas canvas) override {
    session_.refresh();
    list_.update();
    const RankedRows* const ranking = list_.ranking().get();
    if (ranking == nullptr) return session_.draw_frame(canvas, {}, "");
    const RowPainter painter(
        *ranking, {list_.has_totals(), list_.path_problem().empty(), list_.direction, list_.search},
        canvas.width());
    const std::string remark =
        list_.search.empty() ? painter.constants() : fmt::format("/{}", list_.search);
    session_.draw_frame(canvas, ranking->selected, remark);
    if (shows_full_name_) draw_full_name(canvas);
    painter.draw_titles(canvas.take_top(1));

    Cursor& cursor = list_.cursor;
    cursor.fit(list_.lines().size(), canvas);
    for (size_t line = cursor.top(); line < cursor.bottom(); ++line) {
      painter.draw(canvas, static_cast<int>(line - cursor.top()), list_.lines()[line]);
    }
    if (list_.lines().empty()) return draw_notice(canvas, why_empty());
    canvas.highlight(static_cast<int>(cursor.at() - cursor.top()));
    if (session_.may_foresee()) foresee();
  }

  Bindings bindings() override {
    if (Bindings modal = session_.modal_bindings(); !modal.empty()) return modal;
    return list_.cursor.bindings([this](bool) { list_.select(list_.cursor.at()); }) +
           path_bindings() + view_bindings() + branch_bindings() + session_.bindings() +
           zooming_.bindings();
  }

 private:
  // An action that needs a selected line.
  template <typename Action>
  std::function<void(const Input&)> on_line(Action action) {
    return [this, action](const Input&) {
      if (const Line* const line = list_.selected()) action(*line);
    };
  }

  Bindings path_bindings() {
    using namespace keys;
    const auto enter = [this](const Line& line) {
      const RankedRows& ranking = *list_.ranking();
      if (is_sum(line)) return list_.toggle_selected();
      const bool is_group =
          !function_of(ranking, line).id.valid() && line.kind == Line::Kind::Row &&
          !ranking.question.rows.counts_branches && !ranking.question.grouping().needs_source();
      if (is_group) return zooming_.zoom_to_row();
      list_.path_problem().empty() ? list_.toggle_selected() : annotate(line);
    };
    const auto toggle_paths = [this](const Line& line) {
      if (is_sum(line) || has_paths()) list_.toggle_selected();
    };
    const auto go_in = [this](const Line& line) {
      if (!is_sum(line) && !has_paths()) return;
      line.can_open && !line.is_open
          ? list_.toggle_selected()
          : list_.select(std::min(list_.cursor.at() + 1, list_.lines().size() - 1));
    };
    const auto open_heaviest = [this](const Line& line) {
      if (is_sum(line) || has_paths()) list_.open_heaviest();
    };
    const auto turn = [this] {
      if (!has_paths()) return;
      list_.direction = opposite(list_.direction);
      if (const Line* const line = list_.selected())
        list_.set_place(list_.ranking()->identities[line->row]);
    };
    const bool opens = list_.path_problem().empty() || list_.is_nested;
    return {
        {{kEnter}, "Enter", "Expand, or zoom in", on_line(enter), opens ? "expand" : ""},
        {U"+-", "+", "Expand or collapse", on_line(toggle_paths)},
        {{kRight}, "→ ←", "Go in, go out", on_line(go_in)},
        {{kLeft}, "", "", on_key([this] { go_out(); })},
        {U"eE", "e", "Expand hot path", on_line(open_heaviest)},
        {U"C", "C", "Collapse all", on_key([this] { list_.close_all(); })},
        {U"c", "c", "Callers or callees", on_key(turn)},
    };
  }

  Bindings view_bindings() {
    const auto search = [this] {
      session_.shell().prompt({"/", list_.search, [this](const std::string& text) {
                                 list_.search = text;
                                 if (!text.empty()) list_.set_place({});
                                 if (text.empty()) list_.select(list_.cursor.at());
                               }});
    };
    const auto regroup = [this](const Input& input) {
      step_grouping(session_, input.key == 's');
      list_.search.clear();
      list_.set_place({});
    };
    const auto reorder = [this] {
      if (!session_.stack_problem().empty()) return session_.shell().say(session_.stack_problem());
      list_.ranks_by_total = !list_.ranks_by_total;
      list_.is_nested = false;
      list_.set_place({});
    };
    return {
        {U"a", "a", "Annotate", on_line([this](const Line& line) { annotate(line); }), "annotate"},
        {U"F", "F", "Flame graph", on_key([this] { open_flame_graph(session_); }),
         session_.stack_problem().empty() ? "flame" : ""},
        {U"/", "/", "Filter by name", on_key(search), "filter"},
        {U"sS", "s", "Sort by module…", regroup, "sort"},
        {U"o", "o", "Self or total first", on_key(reorder)},
        {U"vV", "v", "Full name", toggle(shows_full_name_)},
        {U"H", "H", "Hierarchy", toggle(list_.is_nested)},
    };
  }

  Bindings branch_bindings() {
    const analysis::EventSet* const event = session_.event();
    const Snapshot& snapshot = *session_.snapshot();
    if (event == nullptr || session_.settings().branch_keys.empty() ||
        snapshot.profile.events[event->events.front()].branches == BranchFilter::None) {
      if (!session_.focus().rows.counts_branches) return {};
    }
    const auto switch_rows = [this] {
      RowKind& rows = session_.focus().rows;
      rows =
          rows.counts_branches ? function_rows() : RowKind{session_.settings().branch_keys, true};
      list_.set_place({});
    };
    const auto annotate_target = [this](const Line& line) {
      annotate(function_of(*list_.ranking(), Key::ToFunction, line.row));
    };
    if (!session_.focus().rows.counts_branches) {
      return {{U"b", "b", "Branches", on_key(switch_rows), "branches"}};
    }
    return {{U"A", "A", "Annotate target", on_line(annotate_target), "target"},
            {U"b", "b", "Functions", on_key(switch_rows), "functions"}};
  }

  bool has_paths() {
    const std::string problem = list_.path_problem();
    if (!problem.empty()) session_.shell().say(problem);
    return problem.empty();
  }

  bool is_sum(const Line& line) const { return list_.ranking()->is_sum(line.row); }

  void go_out() {
    const Line* const line = list_.selected();
    if (line != nullptr && line->is_open) return list_.toggle_selected();
    line != nullptr && line->parent != list_.cursor.at() ? list_.select(line->parent)
                                                         : zooming_.undo();
  }

  void annotate(const Line& line) { annotate(function_of(*list_.ranking(), line)); }

  void annotate(NamedFunction function) {
    if (!function.id.valid()) return session_.shell().say("Select a function to annotate.");
    open_annotation(session_, *function.profile, function.id);
  }

  // The likeliest keys first.
  void foresee() {
    const Line& line = *list_.selected();
    list_.foresee_paths(list_.direction);
    const NamedFunction function = function_of(*list_.ranking(), line);
    if (function.id.valid()) foresee_annotation(session_, *function.profile, function.id);
    if (session_.scope().has_stacks()) foresee_flame_graph(session_);
    list_.foresee_paths(opposite(list_.direction));
    list_.foresee_other_order();
    zooming_.foresee();
  }

  void draw_full_name(Canvas& canvas) const {
    const Line* const line = list_.selected();
    if (line == nullptr) return;
    const RankedRows& ranking = *list_.ranking();
    const NamedFunction function = function_of(ranking, *line);
    const auto names_of = [&](NamedFunction named) {
      return full_names(session_.settings().wording, *named.profile, named.id);
    };
    std::vector<std::string> texts =
        function.id.valid() ? names_of(function) : labels_of(ranking, line->row);
    if (ranking.question.rows.counts_branches) {
      const NamedFunction target = function_of(ranking, Key::ToFunction, line->row);
      if (target.id.valid() && target.id != function.id) {
        std::ranges::move(names_of(target), std::back_inserter(texts));
      }
    }
    draw_text_panel(canvas, "Full name", texts);
  }

  std::string why_empty() const {
    if (!list_.search.empty())
      return fmt::format("No name contains '{}'. Esc shows all.", list_.search);
    if (session_.can_undo()) return "No sample was taken here. u zooms out.";
    return session_.snapshot()->live ? "Waiting for samples." : "No row is left to show.";
  }

  Session& session_;
  FunctionList list_;
  Zooming zooming_;
  bool shows_full_name_ = false;
};

}  // namespace

std::unique_ptr<View> make_function_view(Session& session) {
  return std::make_unique<FunctionView>(session);
}

}  // namespace hotline::tui
