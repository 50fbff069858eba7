#include "tui/views/function_view.h"

#include <fmt/core.h>

#include "tui/views/annotation_view.h"
#include "tui/views/flame_view.h"
#include "tui/views/function_list.h"
#include "tui/views/zooming.h"

namespace hotline::tui {
namespace {

using analysis::Direction;
using analysis::Key;

class FunctionView final : public View {
 public:
  explicit FunctionView(Session& session) : session_(session), list_(session) {}

  void draw(Canvas canvas) override {
    session_.refresh();
    list_.update();
    const RankedRows* const ranking = list_.ranking();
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
    if (list_.foresee()) foresee_flame_graph(session_);
    foresee_listing();
  }

  Bindings bindings() override {
    if (Bindings modal = session_.modal_bindings(); !modal.empty()) return modal;
    return list_.cursor.bindings([this](bool) { list_.select(list_.cursor.at()); }) +
           path_bindings() + view_bindings() + session_.bindings() + zoom_bindings();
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
      const bool is_group = !function_of(*list_.ranking(), line).id.valid() &&
                            line.kind == Line::Kind::Row &&
                            !list_.ranking()->question.grouping().needs_source();
      if (is_group) return zoom([&] { zoom_to_row(session_, *list_.ranking(), line.row); });
      list_.path_problem().empty() ? list_.toggle_selected() : annotate(line);
    };
    const auto toggle_paths = [this](const Line&) {
      if (has_paths()) list_.toggle_selected();
    };
    const auto go_in = [this](const Line& line) {
      if (!has_paths()) return;
      line.can_open && !line.is_open
          ? list_.toggle_selected()
          : list_.select(std::min(list_.cursor.at() + 1, list_.lines().size() - 1));
    };
    const auto open_heaviest = [this](const Line&) {
      if (has_paths()) list_.open_heaviest();
    };
    const auto turn = [this] {
      if (!has_paths()) return;
      list_.direction =
          list_.direction == Direction::ToCallers ? Direction::ToCallees : Direction::ToCallers;
      if (const Line* const line = list_.selected())
        list_.set_place(list_.ranking()->identities[line->row]);
    };
    const bool opens = list_.path_problem().empty();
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
      list_.set_place({});
    };
    return {
        {U"a", "a", "Annotate", on_line([this](const Line& line) { annotate(line); }), "annotate"},
        {U"F", "F", "Flame graph", on_key([this] { open_flame_graph(session_); }), "flame"},
        {U"/", "/", "Filter by name", on_key(search), "filter"},
        {U"sS", "s", "Sort by module…", regroup, "sort"},
        {U"o", "o", "Self or total first", on_key(reorder)},
        {U"vV", "v", "Full name", toggle(shows_full_name_)},
    };
  }

  Bindings zoom_bindings() {
    const auto to_task = [this](Key key) {
      return on_line([this, key](const Line& line) {
        zoom([&] { zoom_to_task(session_, *list_.ranking(), line.row, key); });
      });
    };
    const auto to_module = [this](const Line& line) {
      zoom([&] { zoom_to_module(session_, *list_.ranking(), line); });
    };
    return {
        {U"p", "p", "Zoom to process", to_task(Key::Process)},
        {U"t", "t", "Zoom to thread", to_task(Key::Thread)},
        {U"d", "d", "Zoom to module", on_line(to_module)},
        {U"k", "k", "Zoom to kernel", on_key([this] { zoom([&] { zoom_to_kernel(session_); }); })},
        {{'u', keys::kEscape, keys::kBackspace}, "u Esc", "Undo zoom, filter", on_key([this] {
           undo();
         })},
    };
  }

  bool has_paths() {
    const std::string problem = list_.path_problem();
    if (!problem.empty()) session_.shell().say(problem);
    return problem.empty();
  }

  void zoom(FunctionRef<void()> narrow) {
    const std::vector<Key> keys = session_.focus().keys;
    session_.focus().place = list_.place();
    narrow();
    if (session_.focus().keys != keys) list_.search.clear();
  }

  void undo() {
    if (!list_.search.empty()) {
      list_.select(list_.cursor.at());
      list_.search.clear();
    } else if (session_.can_undo()) {
      session_.undo();
      if (session_.focus().place) list_.set_place(session_.focus().place);
    }
  }

  void go_out() {
    const Line* const line = list_.selected();
    if (line != nullptr && line->is_open) return list_.toggle_selected();
    line != nullptr && line->kind != Line::Kind::Row ? list_.select(line->parent) : undo();
  }

  void annotate(const Line& line) {
    const NamedFunction function = function_of(*list_.ranking(), line);
    if (!function.id.valid()) return session_.shell().say("Select a function to annotate.");
    open_annotation(session_, *function.profile, function.id);
  }

  void foresee_listing() {
    const NamedFunction function = function_of(*list_.ranking(), *list_.selected());
    if (function.id.valid()) foresee_annotation(session_, *function.profile, function.id);
  }

  void draw_full_name(Canvas& canvas) const {
    const Line* const line = list_.selected();
    if (line == nullptr) return;
    const RankedRows& ranking = *list_.ranking();
    const NamedFunction function = function_of(ranking, *line);
    std::vector<std::string> texts;
    if (function.id.valid()) {
      texts = full_names(session_.settings().wording, *function.profile, function.id);
    } else {
      texts.reserve(ranking.question.keys.size());
      for (const Key key : ranking.question.keys)
        texts.push_back(label_of(ranking, key, line->row));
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
  bool shows_full_name_ = false;
};

}  // namespace

std::unique_ptr<View> make_function_view(Session& session) {
  return std::make_unique<FunctionView>(session);
}

}  // namespace hotline::tui
