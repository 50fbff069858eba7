#include "tui/views/session.h"

#include <fmt/format.h>

#include "analysis/report/event_layout.h"

namespace hotline::tui {
namespace {

// The focus that flags gave, in the heading's words.
std::vector<std::string> describe(const analysis::Filter& filter) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view name, const auto& list) {
    if (!list.empty()) parts.push_back(fmt::format("{}{}", name, fmt::join(list, ",")));
  };
  add("CPU ", filter.cpus);
  add("", filter.comms);
  add("process ", filter.pids);
  add("thread ", filter.tids);
  add("", filter.dsos);
  add("", filter.symbols);
  if (filter.times.size() > 1) parts.emplace_back("--time");
  return parts;
}

Focus first_focus(const Settings& settings) {
  Focus focus{settings.filter,
              {},
              {settings.query.grouping.keys, settings.counts_branches},
              describe(settings.filter)};
  if (focus.filter.times.size() == 1) focus.time = std::exchange(focus.filter.times, {}).front();
  return focus;
}

}  // namespace

Session::Session(Shell& shell, SnapshotPointer first, Settings settings)
    : shell_(shell),
      settings_(std::make_shared<const Settings>(std::move(settings))),
      snapshot_(std::move(first)),
      feed_(shell.jobs(), settings_->next),
      steps_{first_focus(*settings_)},
      is_relative_(settings_->query.is_relative),
      flames_(shell.jobs()),
      listings_(shell.jobs()),
      load_answers_(shell.jobs()),
      decays_(settings_->decays) {}

void Session::refresh() {
  if (is_paused_) return;
  if (std::optional<SnapshotPointer> newer = feed_.take()) snapshot_ = std::move(*newer);
}

void Session::undo() {
  if (can_undo()) steps_.pop_back();
}

bool Session::last_zoom_was(std::string_view name) const {
  const std::vector<std::string>& zooms = steps_.back().zooms;
  return can_undo() && zooms.size() > steps_[steps_.size() - 2].zooms.size() &&
         zooms.back() == name;
}

size_t Session::event_index() const {
  const auto& events = snapshot_->events;
  const auto found = std::ranges::find(events, event_name_, &analysis::EventSet::name);
  return found == events.end() ? 0 : found - events.begin();
}

const analysis::EventSet* Session::event() const {
  return snapshot_->events.empty() ? nullptr : &snapshot_->events[event_index()];
}

void Session::step_event(bool forwards) {
  const size_t count = snapshot_->events.size();
  if (count < 2) return shell_.say("There is no other event.");
  event_name_ = snapshot_->events[(event_index() + (forwards ? 1 : count - 1)) % count].name;
}

std::vector<size_t> Session::shown_events() const {
  const std::vector<analysis::EventSet>& events = snapshot_->events;
  const auto keys = analysis::table_keys(snapshot_->profile, settings_->query.layout);
  std::vector<size_t> shown;
  for (size_t step = 0; step < events.size(); ++step) {
    const size_t other = (event_index() + step) % events.size();
    if (keys[event()->events.front()] == keys[events[other].events.front()]) {
      shown.push_back(other);
    }
  }
  return shown;
}

Scope Session::scope_of(const Focus& focus) const {
  Scope scope{snapshot_, settings_, focus.filter};
  if (focus.time) scope.filter.times = {*focus.time};
  if (event() != nullptr && snapshot_->profile.events.size() > 1) {
    scope.filter.events = event()->events;
  }
  return scope;
}

std::string Session::stack_problem() const {
  if (event() == nullptr) return "There are no samples.";
  if (snapshot_->profile.events[event()->events.front()].has_stacks) return {};
  return snapshot_->live ? "There are no stacks: run top with -g."
                         : "This event has no stacks: record with -g.";
}

void Session::begin_choosing_time() {
  if (snapshot_->live)
    return shell_.say("To select seconds, record a run and open it with report.");
  if (!loads_ || loads_->lanes.empty()) return shell_.say("There is no time axis to select from.");
  is_choosing_time_ = true;
  if (std::optional<analysis::TimeRange>& time = zoom().time; !time) time = strip_.first_range();
}

Bindings Session::modal_bindings() {
  if (!is_choosing_time_) return {};
  const auto finish = [this](const Input& input) {
    is_choosing_time_ = false;
    if (input.key == keys::kEscape) undo();
  };
  const auto take_typed = [this](const std::string& text) {
    const auto range = strip_.parse(text);
    if (!range) return shell_.say("Give two seconds within the run, such as 1.5-3.");
    focus().time = range;
    is_choosing_time_ = false;
  };
  const auto ask = [=, this](const Input& input) {
    shell_.prompt({"Seconds, from-to: ", {static_cast<char>(input.key)}, {}, take_typed});
  };
  return strip_.bindings(*focus().time) +
         Bindings{{U"0123456789", "0-9", "Type seconds: 1.5-3", ask, "type"},
                  {{keys::kEnter, 'T'}, "Enter", "Keep the selection", finish, "keep"},
                  {{keys::kEscape}, "Esc", "Drop it", finish, "drop"},
                  {U"q", "", "", finish}};
}

void Session::use_mouse(const Input& input) {
  if (input.key == keys::kPress) {
    if (strip_.contains(input)) drag_start_ = input.x;
  } else if (const std::optional<int> start = std::exchange(drag_start_, std::nullopt)) {
    zoom().time = strip_.range_between(*start, input.x);
  }
}

Bindings Session::live_bindings() {
  if (!snapshot_->live) return {};
  return {{U"f", "f", "Pause or go on",
           on_key([this] { settings_->set_paused(is_paused_ = !is_paused_); }), "pause"},
          {U"z", "z", "Decay on or off",
           on_key([this] { settings_->set_decays(decays_ = !decays_); })}};
}

Bindings Session::bindings() {
  const bool is_live = snapshot_->live.has_value();
  const bool has_events = snapshot_->events.size() > 1;
  const auto switch_share = [this] {
    is_relative_ = !is_relative_;
    shell_.say(is_relative_ ? "100% is now what you zoomed to."
                            : "100% now includes what is zoomed away.");
  };
  Bindings all = {
      {U"T", is_live ? "" : "T", "Select seconds", on_key([this] { begin_choosing_time(); }),
       is_live ? "" : "time"},
      {{keys::kTab, keys::kBackTab},
       "Tab",
       "Next event",
       [this](const Input& input) { step_event(input.key == keys::kTab); },
       has_events ? "event" : ""},
      {U"%", "%", "Of all, or of zoom", on_key(switch_share)},
      {U"i", "i", "Whole verdict", toggle(shows_verdict_)},
      {{keys::kPress, keys::kRelease}, "", "", [this](const Input& input) { use_mouse(input); }},
  };
  if (is_live) all.push_back({U"P", "P", "More processes", toggle(lists_all_processes_)});
  return live_bindings() + all;
}

}  // namespace hotline::tui
