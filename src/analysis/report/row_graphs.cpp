#include "analysis/report/row_graphs.h"

#include <algorithm>

#include "analysis/codes.h"
#include "analysis/stacks/equal_stacks.h"
#include "analysis/stacks/stack_batches.h"
#include "analysis/trees/tree_builder.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

constexpr uint32_t kNoGraph = UINT32_MAX;
constexpr uint32_t kWholeStack = UINT32_MAX;
constexpr size_t kPrefetchLead = 8;

// A row that gets a graph.
struct Subject {
  Context context;
  uint32_t code;
  uint32_t graph;
};

// Where a path of a graph begins.
struct Start {
  uint32_t stack;    // In StackBatches::storage.
  FramePlace place;  // A depth of kWholeStack stands for either end.
};

// Sorts the samples of some batches into the graphs that they belong to.
class StartFinder {
 public:
  StartFinder(const Codes& codes, const StackBatches& stacks, size_t graphs)
      : codes_(codes), stacks_(stacks), slots_(codes.size()), starts_(graphs) {}

  // `subjects` are those of the batch's context.
  void scan(const StackBatch& batch, std::span<const Subject> subjects,
            std::optional<Direction> passes) {
    for (const Subject& subject : subjects) slots_[subject.code].graph = subject.graph;
    for (const WeightedStack& stack : batch.stacks) {
      const auto index = static_cast<uint32_t>(&stack - stacks_.storage.data());
      const auto note = [&](uint32_t code, FramePlace place) {
        Slot& slot = slots_[code];
        if (slot.graph == kNoGraph || slot.last_stack == index) return;
        slot.last_stack = index;
        starts_[slot.graph].push_back({index, place});
      };
      note(codes_.of_sample(stack.location), {kWholeStack});
      if (passes) walk(codes_.frames(), stack.stack, *passes, note);
    }
    for (const Subject& subject : subjects) slots_[subject.code].graph = kNoGraph;
  }

  std::span<const Start> starts(uint32_t graph) const { return starts_[graph]; }

 private:
  struct Slot {
    uint32_t graph = kNoGraph;
    uint32_t last_stack = UINT32_MAX;
  };

  const Codes& codes_;
  const StackBatches& stacks_;
  std::vector<Slot> slots_;  // By code.
  std::vector<std::vector<Start>> starts_;
};

}  // namespace

struct RowGraphs::State {
  const Profile& profile;
  std::span<const ReportTable> tables;
  GraphQuery query;
  Codes codes;
  Frames functions;
  StackBatches stacks;
  std::vector<std::vector<uint32_t>> graph_of_row;  // By table.
  PerWorker<StartFinder> finders;
  std::vector<StartFinder*> all_finders;
  PerWorker<TreeBuilder> builders;
};

RowGraphs::RowGraphs(const Selection& selection, const ReportQuery& query,
                     std::span<const ReportTable> tables, const GraphQuery& graph)
    : state_(new State{selection.profile(), tables, graph,
                       Codes(selection.profile(), query.grouping, graph.view),
                       Frames(selection.profile(), graph.view),
                       stack_batches(selection, query.grouping.with(Key::Event))}) {
  State& state = *state_;
  std::vector<Subject> subjects;
  for (size_t t = 0; t < tables.size(); ++t) {
    const bool has_stacks = state.profile.events[tables[t].events[0].id].has_stacks;
    const uint64_t least = min_period(t);
    std::vector<uint32_t>& graphs = state.graph_of_row.emplace_back();
    for (const ReportRow& row : tables[t].rows) {
      const Weight& total = tables[t].costs_of(row)[0].total;
      const bool is_sum = query.is_hierarchy && row.level + 1 < query.grouping.keys.size();
      const bool is_shown = has_stacks && !is_sum && total.samples > 0 && total.period >= least;
      graphs.push_back(is_shown ? static_cast<uint32_t>(subjects.size()) : kNoGraph);
      if (is_shown)
        subjects.push_back({row.context, state.codes.number_of(row.code), graphs.back()});
    }
  }
  std::ranges::sort(subjects, {}, &Subject::context);
  // With totals a stack is followed once for each of its frames, so it pays to have few.
  if (query.totals && !query.grouping.needs_source()) {
    merge_equal_stacks(state.stacks, state.functions, [&](const WeightedStack& stack) {
      return state.codes.of_sample(stack.location);
    });
  }
  const auto passes = query.totals ? std::optional(graph.direction) : std::nullopt;
  parallel_for(state.stacks.batches.size(), [&](size_t index) {
    const StackBatch& batch = state.stacks.batches[index];
    const auto own = std::ranges::equal_range(subjects, batch.context, {}, &Subject::context);
    if (own.empty()) return;
    state.finders.local(state.codes, state.stacks, subjects.size()).scan(batch, own, passes);
  });
  state.all_finders = state.finders.all();
}

RowGraphs::~RowGraphs() = default;

uint64_t RowGraphs::min_period(size_t table) const {
  const GraphQuery& query = state_->query;
  const uint64_t whole = state_->tables[table].events[0].whole.period;
  return query.is_relative ? 0 : least_period(query.min_percent, whole);
}

bool RowGraphs::has_graph(size_t table, size_t row) const {
  return state_->graph_of_row[table][row] != kNoGraph;
}

CallTree RowGraphs::graph(size_t table, size_t row) const {
  State& state = *state_;
  const GraphQuery& query = state.query;
  TreeBuilder& builder = state.builders.local(state.profile, state.functions, query.direction);
  for (const StartFinder* finder : state.all_finders) {
    const std::span<const Start> starts = finder->starts(state.graph_of_row[table][row]);
    const auto stack_at = [&](size_t i) -> const WeightedStack& {
      return state.stacks.storage[starts[std::min(i, starts.size() - 1)].stack];
    };
    for (size_t i = 0; i < starts.size(); ++i) {
      __builtin_prefetch(&stack_at(i + 2 * kPrefetchLead));
      __builtin_prefetch(&state.profile.stacks.rows[stack_at(i + kPrefetchLead).stack.value]);
      const Start& start = starts[i];
      const WeightedStack& stack = stack_at(i);
      if (start.place.depth == kWholeStack) {
        builder.add_whole(stack);
      } else {
        builder.add_from(stack, start.place);
      }
    }
  }
  return builder.build({.min_period = min_period(table),
                        .min_percent_of_parent = query.is_relative ? query.min_percent : 0,
                        .max_children = query.max_children});
}

}  // namespace hotline::analysis
