#include "tui/views/annotation_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/browsing/hot_instructions.h"
#include "tui/screen/folding.h"
#include "tui/shell/widgets.h"
#include "tui/views/listing_painter.h"
#include "tui/views/row_labels.h"

namespace hotline::tui {
namespace {

struct Place {
  analysis::Identity function = 0;
  std::string name;
  std::optional<ElfAddress> address;  // Without one, the hottest instruction.
  std::string inlined;                // If not empty, the hottest of this function's code.
};

Place place_of(const Session& session, const Profile& profile, FunctionId function) {
  return {analysis::identity_of(profile, function),
          session.settings().wording.name(profile.functions[function])};
}

// All events have a column, and a function's branches lie in samples of any code.
ListingQuestion question_about(Session& session, analysis::Identity function) {
  ListingQuestion question{session.scope(), function};
  question.filter = question.filter.in_any_code();
  const analysis::EventSet* const event = session.event();
  const bool is_waiting =
      event != nullptr && question.profile().events[event->events.front()].is_waiting;
  if (!is_waiting) question.filter.events = session.settings().filter.events;
  return question;
}

class AnnotationView final : public View {
 public:
  AnnotationView(Session& session, Place place)
      : session_(session), style_(session.settings().listing), place_(std::move(place)) {}

  void draw(Canvas canvas) override {
    session_.refresh();
    update();
    draw_heading(canvas.take_top(1));
    if (!listing_) return;
    if (!painter_)
      return draw_notice(canvas, fmt::format("No code to show: {}.", listing_->problem));
    for (const auto& source : listing_->doubted_sources | std::views::take(1)) {
      const std::string warning = "! " + source.sentence();
      canvas.take_bottom(1).put(0, 0, cut_start(warning, canvas.width()), {Ink::Warning});
    }
    if (shows_full_name_) {
      draw_text_panel(canvas, "Full name",
                      full_names(session_.settings().wording, profile(), listing_->function));
    }
    if (shows_paths_) painter_->draw_paths(canvas, selected_);
    painter_->draw_titles(canvas.take_top(1));
    cursor_.fit(painter_->line_count(), canvas);
    const size_t line = painter_->line_of(selected_);
    std::exchange(has_jumped_, false) ? cursor_.jump_to(line) : cursor_.move_to(line);
    cursor_.fit(painter_->line_count(), canvas);
    painter_->draw(canvas, cursor_.top(), selected_);
  }

  Bindings bindings() override {
    const Bindings back = {{{keys::kLeft, keys::kBackspace, keys::kEscape, 'u'},
                            "← Esc",
                            "Back",
                            on_key([this] { go_back(); }),
                            "back"}};
    if (!painter_) return back + session_.live_bindings();
    const auto walk = [this](const Input& input) {
      const size_t count = hot_.size();
      if (count == 0) return session_.shell().say("No sample was taken in this function.");
      const size_t at = std::ranges::find(hot_, selected_) - hot_.begin();
      const size_t step = input.key == keys::kTab ? 1 : count - 1;
      jump_to(hot_[input.key == 'H' || at == count ? 0 : (at + step) % count]);
    };
    const auto search = [this] {
      session_.shell().prompt({"/", "", {}, [this](const std::string& text) {
                                 search_ = text;
                                 find_next(true);
                               }});
    };
    return cursor_.bindings([this](bool down) { follow_cursor(down); }) +
           Bindings{{{keys::kTab, keys::kBackTab}, "Tab", "Next hot one", walk, "hot"},
                    {U"H", "H", "Hottest", walk},
                    {{keys::kEnter, keys::kRight},
                     "Enter",
                     "Follow call or jump",
                     on_key([this] { follow(); }),
                     "follow"}} +
           back + style_bindings() +
           Bindings{{U"/", "/", "Search", on_key(search), "search"},
                    {U"nN", "n N", "Next, previous",
                     [this](const Input& input) { find_next(input.key == 'n'); }},
                    {U"vV", "v", "Full name", toggle(shows_full_name_)}} +
           session_.live_bindings();
  }

 private:
  const Profile& profile() const { return listing_->question.profile(); }

  Bindings style_bindings() {
    const auto flip = [this](bool& flag) {
      return [this, &flag](const Input&) {
        flag = !flag;
        lay_out();
      };
    };
    const auto next_figure = [this] {
      style_.figure = static_cast<SampleFigure>((static_cast<int>(style_.figure) + 1) % 3);
      lay_out();
    };
    const bool has_cycles = listing_->branches != analysis::BranchDetail::None;
    const auto with_branches = [=, this](std::function<void(const Input&)> action) {
      if (!has_cycles)
        action = on_key(
            [this] { session_.shell().say("There are no branch records: record with -b."); });
      return action;
    };
    return {
        {U"s", "s", "Source lines", flip(style_.shows_source), "source"},
        {U"c", "c", "Least, most cycles", with_branches(flip(style_.shows_cycle_range)),
         has_cycles ? "cycles" : ""},
        {U"B", "B", "Paths to a branch", with_branches(toggle(shows_paths_)),
         has_cycles ? "paths" : ""},
        {U"t", "t", "Percent or counts", on_key(next_figure)},
        {U"p", "p", "Local or global %", flip(style_.share.is_global)},
        {U"b", "b", "% of period or hits", flip(style_.share.counts_samples)},
    };
  }

  void update() {
    auto found = session_.listings().ask(question_about(session_, place_.function));
    if (session_.snapshot()->is_partial) session_.shell().jobs().note_missing();
    if (!found || found == listing_) return;
    painter_.reset();
    listing_ = std::move(found);
    if (listing_->instructions.empty()) return;
    lay_out();
    const analysis::EventSet* const event = session_.event();
    hot_ =
        analysis::hot_instructions(*listing_, event != nullptr ? event->name : "", place_.inlined);
    const auto known =
        place_.address ? disasm::index_at(listing_->instructions, *place_.address) : std::nullopt;
    jump_to(known.value_or(hot_.empty() ? 0 : hot_.front()));
  }

  void lay_out() {
    const bool is_new = !painter_;
    painter_.emplace(*listing_, style_);
    if (!is_new) cursor_.follow(painter_->line_of(selected_));
  }

  void draw_heading(const Canvas& line) const {
    std::string figures = session_.live_state();
    const auto add = [&](std::string_view text) {
      (figures += figures.empty() ? "" : "  ") += text;
    };
    if (painter_) {
      const analysis::AnnotatedEvent& event = listing_->events.front();
      add(percent_text(event.share(event.in_function, {.is_global = true})));
      if (!session_.snapshot()->live) add(fmt::format("{} samples", event.in_function.samples));
      if (listing_->pace.ipc()) {
        TextBuffer ipc;
        session_.settings().wording.put_ipc(ipc, listing_->pace);
        add(fmt::format("IPC {}", ipc.view()));
      }
      if (style_.share.is_global) add("global");
      if (style_.share.counts_samples) add("hits");
    }
    line.put(0, 0, fold_name(place_.name, line.width() - width_of(figures) - 2), kBold);
    line.put_right(line.width(), 0, figures);
  }

  void select(uint32_t instruction) {
    selected_ = instruction;
    place_.address = listing_->instructions[instruction].address;
  }

  void jump_to(uint32_t instruction) {
    select(instruction);
    has_jumped_ = true;
  }

  // The cursor never rests on a source line.
  void follow_cursor(bool down) {
    const uint32_t below = painter_->instruction_at(cursor_.at());
    const bool is_source = painter_->line_of(below) != cursor_.at();
    select(is_source && !down && below > 0 && below == selected_ ? below - 1 : below);
  }

  void go_to(Place place) {
    if (place.function == place_.function && painter_ && place.address) {
      return jump_to(disasm::index_at(listing_->instructions, *place.address).value_or(0));
    }
    place_ = std::move(place);
    painter_.reset();
    listing_.reset();
  }

  void go_back() {
    if (trail_.empty()) return session_.shell().close();
    go_to(std::move(trail_.back()));
    trail_.pop_back();
  }

  void follow() {
    const analysis::AnnotatedInstruction& instruction = listing_->instructions[selected_];
    if (instruction.flow == disasm::Flow::Return && !trail_.empty()) return go_back();
    const analysis::Destination to = analysis::destination_of(profile(), *listing_, selected_);
    if (to.instruction) {
      trail_.push_back(place_);
      jump_to(*to.instruction);
    } else if (to.function.valid()) {
      trail_.push_back(place_);
      go_to(place_of(session_, profile(), to.function));
    } else if (instruction.target) {
      session_.shell().say(
          fmt::format("No sample was taken in {}.",
                      instruction.callee_name.empty() ? "its target" : instruction.callee_name));
    } else {
      session_.shell().say(instruction.flow == disasm::Flow::Next
                               ? "Enter follows a call or a jump."
                               : "Only branch records tell where this leads.");
    }
  }

  void find_next(bool forwards) {
    if (!painter_ || search_.empty()) return;
    const size_t count = painter_->line_count();
    size_t line = painter_->line_of(selected_);
    for (size_t tried = 0; tried < count; ++tried) {
      line = (line + (forwards ? 1 : count - 1)) % count;
      const bool is_here = !forwards && tried < 2 && painter_->instruction_at(line) == selected_;
      if (!is_here && find_text(painter_->text_at(line), search_))
        return jump_to(painter_->instruction_at(line));
    }
    session_.shell().say(fmt::format("No line contains '{}'.", search_));
  }

  Session& session_;
  ListingStyle style_;
  Place place_;
  std::vector<Place> trail_;
  std::string search_;
  bool shows_paths_ = false;
  bool shows_full_name_ = false;

  std::shared_ptr<const Listing> listing_;
  std::optional<ListingPainter> painter_;
  std::vector<uint32_t> hot_;
  uint32_t selected_ = 0;
  Cursor cursor_;
  bool has_jumped_ = false;
};

}  // namespace

void open_annotation(Session& session, const Profile& profile, FunctionId function,
                     std::string inlined) {
  const FunctionId host = analysis::host_of(profile, function);
  Place place = place_of(session, profile, host);
  place.inlined = std::move(inlined);
  if (host != function) place.inlined = profile.functions[function].name;
  session.shell().open(std::make_unique<AnnotationView>(session, std::move(place)));
}

// Not for a kernel's code, where it would cost much for little.
void foresee_annotation(Session& session, const Profile& profile, FunctionId function) {
  const Function& it = profile.functions[function];
  if (it.kind == FunctionKind::Inlined || profile.modules[it.module].kind != ModuleKind::File) {
    return;
  }
  session.listings().foresee(question_about(session, analysis::identity_of(profile, function)));
}

}  // namespace hotline::tui
