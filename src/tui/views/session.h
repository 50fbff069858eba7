// What the views of one profile share: the newest snapshot, the samples in focus with their undo,
// and the lines above and below the data.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tui/shell/shell.h"
#include "tui/views/questions.h"
#include "tui/views/time_strip.h"

namespace hotline::tui {

// One step of zooming.
struct Focus {
  analysis::Filter filter;  // Without the event, and without `time`.
  std::optional<analysis::TimeRange> time;
  RowKind rows;
  std::vector<std::string> zooms;  // As the heading names them.
  // The selected line when the user left this step.
  std::optional<analysis::Identity> place;
};

class Session {
 public:
  Session(Shell& shell, SnapshotPointer first, Settings settings);

  Shell& shell() { return shell_; }
  const Settings& settings() const { return *settings_; }
  const SnapshotPointer& snapshot() const { return snapshot_; }
  // Takes a newer snapshot, if there is one.
  void refresh();

  Focus& focus() { return steps_.back(); }
  // Begins a step that undo() takes back.
  Focus& zoom() { return steps_.emplace_back(steps_.back()); }
  bool can_undo() const { return steps_.size() > 1; }
  void undo();
  bool last_zoom_was(std::string_view name) const;

  Scope scope() const { return scope_of(steps_.back()); }
  Scope scope_of(const Focus& focus) const;
  // Null if there are no samples.
  const analysis::EventSet* event() const;
  // It and those that are shown beside it, by their places in the snapshot.
  std::vector<size_t> shown_events() const;
  bool is_relative() const { return is_relative_; }
  // Why there are no stacks to show; empty if there are, or will be.
  std::string stack_problem() const;

  // Splits the heading, the strip and the verdict off. `remark` ends the heading.
  void draw_frame(Canvas& canvas, std::optional<analysis::Weight> selected,
                  std::string_view remark);
  // Whether it pays to work ahead of the next key.
  bool may_foresee() const {
    return !snapshot_->live && !snapshot_->is_partial && !is_choosing_time_;
  }
  // Starts on the strip as it would be for this focus.
  void foresee_loads(const Focus& focus);

  // Those of choosing a time, which then are the only ones; else none.
  Bindings modal_bindings();
  Bindings bindings();
  Bindings live_bindings();
  std::string live_state() const;

  // The unzoomed flame graph is asked for before its view exists.
  Answers<TreeQuestion, Tree>& flames() { return flames_; }
  Answers<ListingQuestion, Listing>& listings() { return listings_; }

 private:
  void draw_heading(const Canvas& line, std::optional<analysis::Weight> selected,
                    std::string_view remark) const;
  LoadQuestion load_question(const Focus& focus) const;
  void draw_loads(Canvas& canvas);
  void draw_verdict(Canvas& canvas) const;
  size_t event_index() const;
  void step_event(bool forwards);
  void begin_choosing_time();
  void use_mouse(const Input& input);

  Shell& shell_;
  std::shared_ptr<const Settings> settings_;
  SnapshotPointer snapshot_;
  Feed<SnapshotPointer> feed_;
  std::vector<Focus> steps_;
  std::string event_name_;
  bool is_relative_;
  bool shows_verdict_ = false;

  Answers<TreeQuestion, Tree> flames_;
  Answers<ListingQuestion, Listing> listings_;
  Answers<LoadQuestion, analysis::Loads> load_answers_;
  std::shared_ptr<const analysis::Loads> loads_;
  size_t most_steps_ = 0;  // Of the strip as last drawn; 0 without one.
  TimeStrip strip_;
  bool is_choosing_time_ = false;
  std::optional<int> drag_start_;

  bool is_paused_ = false;
  bool decays_;
  bool lists_all_processes_ = false;
};

}  // namespace hotline::tui
