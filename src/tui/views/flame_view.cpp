#include "tui/views/flame_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "tui/screen/folding.h"
#include "tui/shell/widgets.h"
#include "tui/views/annotation_view.h"
#include "tui/views/flame_layout.h"
#include "tui/views/row_labels.h"

namespace hotline::tui {
namespace {

using analysis::CallNode;
using analysis::Direction;
using Path = std::vector<analysis::Identity>;

class FlameView final : public View {
 public:
  explicit FlameView(Session& session) : session_(session) {}

  void draw(Canvas canvas) override {
    session_.refresh();
    update();
    session_.draw_frame(
        canvas, tree_ ? std::optional(tree_->selected) : std::nullopt,
        direction_ == Direction::ToCallees ? "flame graph" : "inverted flame graph");
    levels_.clear();
    if (!session_.stack_problem().empty()) return draw_notice(canvas, session_.stack_problem());
    if (!tree_) return;
    if (tree_->root().total.period == 0)
      return draw_notice(canvas, "No sample is here. Esc zooms out.");
    levels_ = lay_out_flames(*tree_, zoom(), canvas.width());
    find_selected();
    if (shows_full_name_ && node().function.valid()) {
      draw_text_panel(canvas, "Full name", full_names(wording(), profile(), node().function));
    }
    draw_details(canvas.take_bottom(1));
    cursor_.move_to(level_);
    cursor_.fit(levels_.size(), canvas);
    first_row_ = canvas.top();
    for (size_t level = cursor_.top(); level < cursor_.bottom(); ++level) {
      for (const Box& box : levels_[level]) draw_box(canvas, level, box);
    }
    foresee();
  }

  Bindings bindings() override {
    using namespace keys;
    if (Bindings modal = session_.modal_bindings(); !modal.empty()) return modal;
    const auto on_box = [this](auto action) {
      return [this, action](const Input& input) {
        if (!levels_.empty()) (this->*action)(input);
      };
    };
    const auto invert = [this] {
      direction_ = opposite(direction_);
      zooms_ = {{}};
      selected_.clear();
      tree_.reset();
    };
    const auto search = [this] {
      session_.shell().prompt({"/", search_, [this](const std::string& text) { search_ = text; }});
    };
    return Bindings{
               {{kUp, kDown, kPageUp, kPageDown, kHome, kEnd, kWheelUp, kWheelDown},
                "↑ ↓",
                "Shallower, deeper",
                on_box(&FlameView::move_vertically)},
               {{kLeft, kRight}, "← →", "Neighbours", on_box(&FlameView::move_sideways)},
               {{kPress}, "", "", on_box(&FlameView::click)},
               {{kEnter, '+'}, "Enter", "Zoom in", on_box(&FlameView::zoom_in), "zoom"},
               {{kEscape, kBackspace, 'u', '-'},
                "Esc",
                "Zoom out, or back",
                on_key([this] { zoom_out(); }),
                "out"},
               {U"a", "a", "Annotate", on_box(&FlameView::annotate), "annotate"},
               {U"c", "c", "Invert", on_key(invert), "invert"},
               {U"/", "/", "Mark by name", on_key(search), "mark"},
               {U"vV", "v", "Full name", toggle(shows_full_name_), "name"},
               {U"F", "F", "Functions", on_key([this] { session_.shell().close(); }), "functions"},
           } +
           session_.bindings();
  }

 private:
  const Profile& profile() const { return tree_->question.profile(); }
  const Wording& wording() const { return session_.settings().wording; }
  const Box& box() const { return levels_[level_][index_]; }
  const CallNode& node() const { return tree_->nodes[box().node]; }
  const Path& zoom() const { return zooms_.back(); }
  analysis::Identity identity_of(uint32_t node) const {
    return analysis::identity_of(profile(), tree_->nodes[node].function);
  }

  // Until a finer tree comes, the coarser one serves for a zoom.
  void update() {
    if (!session_.stack_problem().empty()) return;
    if (!session_.scope().has_stacks()) return session_.shell().jobs().note_missing();
    if (auto tree =
            session_.flames().ask({session_.scope(), direction_, FunctionId::none(), zoom()})) {
      tree_ = std::move(tree);
    }
  }

  void foresee() {
    if (!session_.may_foresee()) return;
    session_.flames().foresee(
        {session_.scope(), direction_, FunctionId::none(), path_to(box().node)});
    session_.flames().foresee({session_.scope(), opposite(direction_)});
  }

  // As much of the selected path as has boxes.
  void find_selected() {
    level_ = index_ = 0;
    while (level_ < selected_.size() && level_ + 1 < levels_.size()) {
      const std::vector<Box>& below = levels_[level_ + 1];
      const auto found = std::ranges::find_if(below, [&](const Box& each) {
        return tree_->nodes[each.node].parent == box().node &&
               identity_of(each.node) == selected_[level_];
      });
      if (found == below.end()) return;
      index_ = found - below.begin();
      ++level_;
    }
  }

  Path path_to(uint32_t node) const {
    Path path;
    for (const FunctionId function : analysis::path_to(*tree_, node)) {
      path.push_back(analysis::identity_of(profile(), function));
    }
    return path;
  }

  std::string name_of(const CallNode& shown) const {
    return shown.function.valid() ? wording().name(profile().functions[shown.function]) : "all";
  }

  Ink ink_of(size_t level, const Box& shown, const std::string& name) const {
    const FunctionId id = tree_->nodes[shown.node].function;
    if (!search_.empty()) return find_text(name, search_) ? Ink::Gpu : Ink::Faint;
    if (level < zoom().size() || !id.valid()) return Ink::Faint;
    if (profile().modules[profile().functions[id].module].privilege != Privilege::User)
      return Ink::Kernel;
    const size_t shade = std::hash<std::string>()(name) % kFlameInks;
    return static_cast<Ink>(static_cast<size_t>(Ink::Flame) + shade);
  }

  void draw_box(const Canvas& canvas, size_t level, const Box& shown) const {
    const int y = static_cast<int>(level - cursor_.top());
    const int width = shown.end - shown.begin;
    const std::string name = name_of(tree_->nodes[shown.node]);
    const Ink ink = ink_of(level, shown, name);
    const bool is_selected = &shown == &box();
    const Style style = is_selected ? Style{Ink::Plain, true, false, true}
                                    : Style{ink, ink == Ink::Gpu, ink != Ink::Faint};
    canvas.fill(shown.begin, y, width, " ", style);
    canvas.put(shown.begin, y, is_selected ? "►" : "▏", style);
    if (width > 2) canvas.put(shown.begin + 1, y, fold_name(name, width - 1), style);
  }

  void draw_details(const Canvas& line) const {
    const uint64_t whole = (session_.is_relative() ? tree_->selected : tree_->in_scope).period;
    const auto share = [&](analysis::Weight part) {
      return percent_text(analysis::percent(part.period, whole));
    };
    // Above the zoom, the tree holds only the zoomed stacks.
    std::string figures =
        level_ < tree_->question.path.size() ? "Enter zooms out to" : share(node().total);
    if (direction_ == Direction::ToCallees && node().ending.samples > 0) {
      figures += fmt::format(" (self {})", share(node().ending));
    }
    int x = line.put(0, 0, figures, {Ink::Accent, true}) + 1;
    std::string where;
    if (node().function.valid()) {
      const Function& function = profile().functions[node().function];
      where = cut_end((function.kind == FunctionKind::Inlined ? " inlined in " : " in ") +
                          short_name(profile().modules[function.module]),
                      line.width() / 3);
    }
    x = line.put(x, 0, fold_name(name_of(node()), line.width() - x - width_of(where)), kBold);
    line.put(x, 0, where, kFaint);
  }

  void move_vertically(const Input& input) {
    using namespace keys;
    const char32_t key = input.key;
    const bool is_down = key == kDown || key == kPageDown || key == kEnd || key == kWheelDown;
    size_t steps = key == kUp || key == kDown ? 1 : key == kWheelUp || key == kWheelDown ? 3 : 10;
    if (key == kHome || key == kEnd) steps = levels_.size();
    uint32_t at = box().node;
    for (size_t level = level_; steps > 0 && !is_down && level > 0; --steps, --level) {
      at = tree_->nodes[at].parent;
    }
    for (size_t level = level_ + 1; steps > 0 && is_down && level < levels_.size();
         --steps, ++level) {
      const auto child = std::ranges::find(
          levels_[level], at, [&](const Box& each) { return tree_->nodes[each.node].parent; });
      if (child == levels_[level].end()) break;
      at = child->node;
    }
    selected_ = path_to(at);
  }

  void move_sideways(const Input& input) {
    const size_t index = input.key == keys::kLeft ? index_ - 1 : index_ + 1;
    if (index < levels_[level_].size()) selected_ = path_to(levels_[level_][index].node);
  }

  // A second click zooms.
  void click(const Input& input) {
    const size_t level = cursor_.top() + (input.y - first_row_);
    if (input.y < first_row_ || level >= cursor_.bottom()) return;
    for (const Box& each : levels_[level]) {
      if (input.x < each.begin || input.x >= each.end) continue;
      &each == &box() ? zoom_in(input) : void(selected_ = path_to(each.node));
    }
  }

  void zoom_in(const Input& /*input*/) {
    selected_ = path_to(box().node);
    if (selected_ != zoom()) zooms_.push_back(selected_);
  }

  void zoom_out() {
    if (!search_.empty()) return search_.clear();
    if (zooms_.size() > 1) return zooms_.pop_back();
    session_.shell().close();
  }

  void annotate(const Input& /*input*/) {
    if (!node().function.valid()) return session_.shell().say("Select a function to annotate.");
    open_annotation(session_, profile(), node().function);
  }

  Session& session_;
  Direction direction_ = Direction::ToCallees;
  std::vector<Path> zooms_ = {{}};
  Path selected_;
  std::string search_;
  bool shows_full_name_ = false;

  // As last drawn.
  std::shared_ptr<const Tree> tree_;
  std::vector<std::vector<Box>> levels_;
  size_t level_ = 0;
  size_t index_ = 0;
  Cursor cursor_;
  int first_row_ = 0;
};

}  // namespace

void open_flame_graph(Session& session) {
  if (!session.stack_problem().empty()) return session.shell().say(session.stack_problem());
  session.shell().open(std::make_unique<FlameView>(session));
}

void foresee_flame_graph(Session& session) {
  session.flames().foresee({session.scope(), Direction::ToCallees});
}

}  // namespace hotline::tui
