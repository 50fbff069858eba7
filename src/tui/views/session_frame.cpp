// The lines that a Session draws around the data: the heading, the loads and the verdict.
#include <fmt/format.h>

#include "base/counted.h"
#include "tui/shell/widgets.h"
#include "tui/views/process_panel.h"
#include "tui/views/session.h"

namespace hotline::tui {

void Session::draw_frame(Canvas& canvas, std::optional<analysis::Weight> selected,
                         std::string_view remark) {
  draw_heading(canvas.take_top(1), selected, snapshot_->is_partial ? "loading…" : remark);
  draw_verdict(canvas);
  draw_loads(canvas);
}

std::string Session::live_state() const {
  if (!snapshot_->live) return {};
  return feed_.has_ended() ? "ended" : is_paused_ ? "paused" : decays_ ? "live" : "live, no decay";
}

void Session::draw_heading(const Canvas& line, std::optional<analysis::Weight> selected,
                           std::string_view remark) const {
  const Focus& now = steps_.back();
  const std::string state = live_state();
  int x = line.put(0, 0, event() != nullptr ? event()->name : "hotline", kBold);
  if (const size_t count = snapshot_->events.size(); count > 1) {
    x = line.put(x, 0, fmt::format(" ({}/{})", event_index() + 1, count), kFaint);
  }
  if (snapshot_->live) {
    x = line.put(x + 2, 0, state,
                 {is_paused_ || feed_.has_ended() ? Ink::Warning : Ink::Warm, true});
    x = line.put(x + 2, 0, fmt::format("{} new samples", snapshot_->live->samples));
  } else if (selected && event() != nullptr) {
    const uint64_t all = event()->weight.samples;
    const std::string part =
        selected->samples == all ? "" : fmt::format("{} of ", selected->samples);
    x = line.put(x + 2, 0, part + counted(all, "sample"));
  }
  std::vector<std::string> zooms = now.zooms;
  if (now.time) zooms.push_back(seconds_text(*now.time, snapshot_->profile.first_sample_time));
  if (!zooms.empty()) {
    const std::string path = fmt::format("› {}", fmt::join(zooms, " › "));
    x = line.put(x + 1, 0, cut_start(path, line.width() - x - 1), {Ink::Accent, true});
  }
  line.put_right(line.width(), 0, cut_end(remark, line.width() - x - 2), kFaint);
}

void Session::draw_verdict(Canvas& canvas) const {
  const std::vector<std::string>& verdict = snapshot_->verdict;
  if (shows_verdict_ && !verdict.empty()) return draw_text_panel(canvas, "Verdict", verdict);
  const Canvas line = canvas.take_bottom(1);
  if (verdict.empty()) {
    // It is too soon to say so while there are stacks to check.
    if (!snapshot_->is_partial) line.put(0, 0, "Verdict: no flaws found.", kFaint);
    return;
  }
  const bool is_whole = verdict.size() == 1 && width_of(verdict[0]) + 2 <= line.width();
  const std::string more = is_whole              ? ""
                           : verdict.size() == 1 ? " i: more"
                                                 : fmt::format(" i: all {}", verdict.size());
  line.put(0, 0, cut_end("! " + verdict[0], line.width() - width_of(more)), {Ink::Warning});
  line.put_right(line.width(), 0, more, {Ink::Accent});
}

LoadQuestion Session::load_question(const Focus& focus) const {
  LoadQuestion question{scope_of(focus), event_index(), most_steps_};
  question.filter.times.clear();
  return question;
}

void Session::foresee_loads(const Focus& focus) {
  if (most_steps_ > 0) load_answers_.foresee(load_question(focus));
}

void Session::draw_loads(Canvas& canvas) {
  constexpr int kLeastRows = 10;  // With fewer, the data needs them all.
  const bool has_room = canvas.height() >= kLeastRows;
  strip_.hide();
  most_steps_ = 0;
  if (const auto& live = snapshot_->live) {
    if (!has_room) return;
    draw_history(canvas, live->history);
    draw_processes(canvas, *live, lists_all_processes_ ? canvas.height() - 6 : canvas.height() / 6);
    return;
  }
  if (event() == nullptr || (!has_room && !is_choosing_time_)) return;
  const Profile& profile = snapshot_->profile;
  if (!profile.events[event()->events.front()].has_time) return;
  most_steps_ = TimeStrip::most_steps(canvas);
  if (auto loads = load_answers_.wish(load_question(focus()))) loads_ = std::move(loads);
  strip_.draw(canvas, 1 + analysis::gpus_of(profile).size(), loads_, focus().time);
}

}  // namespace hotline::tui
