#include "analysis/branches/history.h"

#include <absl/container/flat_hash_map.h>

#include "analysis/branches/stacks.h"
#include "analysis/codes.h"

namespace hotline::analysis {
namespace {

// In branches. Longer runs hardly fit twice into a stack.
constexpr size_t kLongestRun = 16;

// Reads one sample's history a step at a time, so that none is stored and none is read further than
// the tree goes.
class Cursor {
 public:
  Cursor(const Profile& profile, const Echoes& echoes, uint32_t row, uint32_t max_depth)
      : entries_(echoes.entries_without_echo(row)), period_(profile.samples.period[row]) {
    while (!entries_.empty() && is_null_address(profile, profile.locations[entries_.back().from])) {
      entries_ = entries_.first(entries_.size() - 1);
    }
    if (profile.samples.stack.empty()) return;
    const std::span<const LocationId> stack = profile.stacks[profile.samples.stack[row]];
    callers_ = stack.first(std::min<size_t>(stack.size(), max_depth)).subspan(1);
  }

  Weight weight() const { return {1, period_}; }

  // None at the end.
  LocationId location() const {
    if (!entries_.empty()) return is_at_source_ ? entries_[next_].from : entries_[next_].to;
    return callers_.empty() ? LocationId::none() : callers_.front();
  }

  void advance(HistoryStep& step) {
    if (entries_.empty()) {
      callers_ = callers_.subspan(1);
      return;
    }
    is_at_source_ = !is_at_source_;
    if (is_at_source_) return;
    if (next_ == 0) find_run();
    for (size_t at = next_; at < size_t{run_} * repeats_; at += run_) step.taken.add(entries_[at]);
    if (++next_ < run_) return;
    if (repeats_ > 1) add_loop(step);
    entries_ = entries_.subspan(size_t{run_} * repeats_);
    next_ = 0;
  }

 private:
  // The shortest run at the front that repeats at once; else one branch, once.
  void find_run() {
    for (run_ = 1; run_ <= std::min(kLongestRun, entries_.size() / 2); ++run_) {
      const auto end = std::ranges::mismatch(entries_.subspan(run_), entries_, same_branch).in1;
      repeats_ = static_cast<uint32_t>((end - entries_.begin()) / run_);
      if (repeats_ > 1) return;
    }
    run_ = repeats_ = 1;
  }

  void add_loop(HistoryStep& step) const {
    ++step.loops;
    step.iterations += repeats_;
    for (size_t repeat = 0; repeat < repeats_; ++repeat) {
      CycleCounts cycles;
      for (const Branch& entry : entries_.subspan(repeat * run_, run_)) cycles.add(entry.cycles);
      if (cycles.runs < run_) continue;
      ++step.timed_iterations;
      step.loop_cycles += cycles.total;
    }
  }

  std::span<const Branch> entries_;  // From the start of the current run.
  std::span<const LocationId> callers_;
  uint64_t period_;
  uint32_t run_ = 1;
  uint32_t repeats_ = 1;
  uint32_t next_ = 0;  // Within the run.
  bool is_at_source_ = false;
};

struct Group {
  LocationId location;
  Weight weight;
  std::span<Cursor> cursors;
};

// Sorts the cursors by their next step. The heaviest group comes first.
std::vector<Group> split(std::span<Cursor> cursors) {
  const auto differs = [&](const Cursor& it) { return it.location() != cursors[0].location(); };
  if (std::ranges::any_of(cursors, differs)) std::ranges::sort(cursors, {}, &Cursor::location);
  std::vector<Group> groups;
  for (Cursor& cursor : cursors) {
    if (groups.empty() || groups.back().location != cursor.location()) {
      groups.push_back({cursor.location(), {}, {&cursor, 0}});
    }
    groups.back().weight += cursor.weight();
    groups.back().cursors = {groups.back().cursors.data(), &cursor + 1};
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& it) { return it.weight.period; });
  return groups;
}

}  // namespace

RowHistories::RowHistories(const Selection& selection, symbols::Binaries& binaries,
                           const ReportQuery& query, std::span<const ReportTable> tables,
                           const GraphQuery& graph)
    : profile_(selection.profile()),
      echoes_(selection, MachineCode(profile_, binaries)),
      tables_(tables),
      graph_(graph),
      samples_(tables.size()) {
  const Grouping grouping = query.grouping.with(Key::Event);
  const Contexts contexts(profile_, grouping);
  const Codes codes(profile_, grouping, {.inlines = false});
  absl::flat_hash_map<std::pair<Context, uint32_t>, std::vector<uint32_t>*> lists;
  for (size_t index = 0; index < tables.size(); ++index) {
    const ReportTable& table = tables[index];
    const uint64_t least = least_period(graph.min_percent, table.events[0].whole.period);
    samples_[index].resize(table.rows.size());
    for (size_t at = 0; at < table.rows.size(); ++at) {
      const ReportRow& row = table.rows[at];
      if (!graph.is_relative && table.costs_of(row)[0].self.period < least) continue;
      lists[{row.context, codes.number_of(row.code)}] = &samples_[index][at];
    }
  }
  for (uint32_t row = 0; row < profile_.samples.size(); ++row) {
    if (!selection.contains(row)) continue;
    const auto list =
        lists.find({contexts.of(row), codes.of_sample(profile_.samples.location[row])});
    if (list != lists.end()) list->second->push_back(row);
  }
}

History RowHistories::history(size_t table, size_t row) const {
  std::vector<Cursor> cursors;
  cursors.reserve(samples_[table][row].size());
  History history{{{CallNode()}}, {HistoryStep()}};
  std::vector<CallNode>& nodes = history.tree.nodes;
  for (const uint32_t sample : samples_[table][row]) {
    nodes[0].total +=
        cursors.emplace_back(profile_, echoes_, sample, graph_.view.max_depth).weight();
  }
  std::vector<std::span<Cursor>> through{cursors};  // For each node.
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    const uint64_t whole =
        graph_.is_relative ? nodes[node].total.period : tables_[table].events[0].whole.period;
    nodes[node].first_child = static_cast<uint32_t>(nodes.size());
    for (const Group& group : split(through[node])) {
      if (!group.location.valid()) {
        nodes[node].ending = group.weight;
      } else if (group.weight.period < least_period(graph_.min_percent, whole) ||
                 nodes[node].child_count == graph_.max_children) {
        nodes[node].is_pruned = true;
      } else {
        ++nodes[node].child_count;
        nodes.push_back({.function = profile_.locations[group.location].function,
                         .parent = node,
                         .total = group.weight});
        HistoryStep& step =
            history.steps.emplace_back(HistoryStep{group.location, group.weight.samples});
        for (Cursor& cursor : group.cursors) cursor.advance(step);
        through.push_back(group.cursors);
      }
    }
  }
  return history;
}

}  // namespace hotline::analysis
