// What the command line gives the browser: profiles to show, and the choices that flags made.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/annotation/annotator.h"
#include "analysis/browsing/loads.h"
#include "analysis/report/tables.h"
#include "analysis/trees/call_tree.h"
#include "base/text_buffer.h"

namespace hotline::tui {

// One profile. A recording has a quick one and then a full one; `top` has one for each interval.
struct Snapshot {
  Profile profile;
  std::shared_ptr<symbols::Binaries> binaries;
  std::vector<analysis::EventSet> events;
  std::vector<std::string> verdict;
  bool is_partial = false;  // Stacks and branches, and the verdict on them, are yet to come.
  std::optional<analysis::LiveLoads> live;
};

using SnapshotPointer = std::shared_ptr<const Snapshot>;

// The text output's own spelling, so that the two never differ.
struct Wording {
  std::function<std::string(analysis::Key)> title;
  std::function<std::string(analysis::Key, const Profile&, const analysis::ReportRow&)> label;
  std::function<std::string(const Function&)> name;
  std::function<void(TextBuffer&, const analysis::Pace&)> put_ipc;
  std::function<void(TextBuffer&, const analysis::CycleCounts&)> put_mean_cycles;
};

enum class SampleFigure : uint8_t { Percent, Samples, Period };

struct ListingStyle {
  SampleFigure figure = SampleFigure::Percent;
  analysis::ShareKind share;
  bool shows_source = true;
  bool shows_cycle_range = false;
};

struct Settings {
  analysis::Filter filter;
  // The browser chooses the totals, and the order unless one is given here.
  analysis::ReportQuery query{
      .grouping = {{analysis::Key::Comm, analysis::Key::Module, analysis::Key::Function}},
      .order = {}};
  bool counts_branches = false;  // Then the query has the keys of branches.
  std::vector<analysis::Key> branch_keys;
  analysis::StackView view;
  analysis::Direction direction = analysis::Direction::ToCallers;
  bool ranks_by_total = false;
  bool shows_totals = true;
  bool shows_samples = false;
  bool shows_period = false;

  analysis::AnnotationOptions annotation;
  ListingStyle listing;
  Wording wording;

  // Waits for the next snapshot, on a thread of its own. Nothing after the last. May be empty.
  std::function<std::optional<SnapshotPointer>()> next;
  // For `top`.
  std::function<void(bool)> set_paused;
  std::function<void(bool)> set_decays;
  bool decays = true;
};

}  // namespace hotline::tui
