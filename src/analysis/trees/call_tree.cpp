#include "analysis/trees/call_tree.h"

#include <algorithm>
#include <optional>

#include "analysis/stacks/stack_batches.h"
#include "analysis/trees/tree_builder.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

void add_paths_from(FunctionId function, const StackBatches& stacks, const Frames& functions,
                    Direction direction, TreeBuilder& builder) {
  using Start = std::pair<const WeightedStack*, FramePlace>;
  std::vector<std::vector<Start>> starts(stacks.batches.size());
  parallel_for(starts.size(), [&](size_t batch) {
    for (const WeightedStack& stack : stacks.batches[batch].stacks) {
      std::optional<FramePlace> first;
      walk(functions, stack.stack, direction, [&](uint32_t number, FramePlace place) {
        if (number == function.value && !first) first = place;
      });
      if (first) starts[batch].emplace_back(&stack, *first);
    }
  });
  for (const auto& [stack, place] : starts | std::views::join) builder.add_from(*stack, place);
}

}  // namespace

CallTree call_tree(const Selection& selection, Direction direction, const Pruning& pruning,
                   StackView view, FunctionId from) {
  const Frames functions(selection.profile(), view);
  const StackBatches stacks = stack_batches(selection, {});
  TreeBuilder builder(selection.profile(), functions, direction);
  if (from.valid()) {
    add_paths_from(from, stacks, functions, direction, builder);
  } else {
    for (const StackBatch& batch : stacks.batches) {
      for (const WeightedStack& stack : batch.stacks) builder.add_whole(stack);
    }
  }
  return builder.build(pruning);
}

std::vector<uint32_t> heaviest_endings(const CallTree& tree, uint64_t min_period, size_t limit) {
  std::vector<uint32_t> endings;
  for (uint32_t node = 0; node < tree.nodes.size(); ++node) {
    const Weight& ending = tree.nodes[node].ending;
    if (ending.samples > 0 && ending.period >= min_period) endings.push_back(node);
  }
  std::ranges::stable_sort(endings, std::greater(),
                           [&](uint32_t node) { return tree.nodes[node].ending.period; });
  endings.resize(std::min(endings.size(), limit));
  return endings;
}

std::vector<FunctionId> path_to(const CallTree& tree, uint32_t node) {
  std::vector<FunctionId> path;
  for (; node != 0; node = tree.nodes[node].parent) path.push_back(tree.nodes[node].function);
  std::ranges::reverse(path);
  return path;
}

}  // namespace hotline::analysis
