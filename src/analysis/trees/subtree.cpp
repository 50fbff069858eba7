#include "analysis/trees/subtree.h"

#include "analysis/trees/tree_builder.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

bool begins_with(const Frames& functions, StackId stack, Direction direction,
                 std::span<const FunctionId> path) {
  const bool down = direction == Direction::ToCallees;
  const std::span<const LocationId> locations = functions.locations(stack);
  for (size_t i = 0; i < locations.size() && !path.empty(); ++i) {
    const auto frames = functions.at(locations[down ? locations.size() - 1 - i : i]);
    for (size_t j = 0; j < frames.size() && !path.empty(); ++j, path = path.subspan(1)) {
      if (frames[down ? frames.size() - 1 - j : j] != path.front().value) return false;
    }
  }
  return path.empty();
}

}  // namespace

CallTree tree_through(const Selection& selection, Direction direction, StackView view,
                      std::span<const FunctionId> path, double min_percent) {
  const Frames functions(selection.profile(), view);
  StackBatches stacks = stack_batches(selection, {});
  parallel_for(path.empty() ? 0 : stacks.batches.size(), [&](size_t batch) {
    std::span<WeightedStack>& list = stacks.batches[batch].stacks;
    const auto others = std::ranges::remove_if(list, [&](const WeightedStack& stack) {
      return !begins_with(functions, stack.stack, direction, path);
    });
    list = list.first(list.size() - others.size());
  });
  TreeBuilder builder(selection.profile(), functions, direction);
  uint64_t period = 0;
  for (const StackBatch& batch : stacks.batches) {
    for (const WeightedStack& stack : batch.stacks) {
      builder.add_whole(stack);
      period += stack.weight.period;
    }
  }
  return builder.build({.min_period = least_period(min_percent, period)});
}

Weight pruned_weight(const CallTree& tree, const CallNode& node) {
  Weight rest = node.total - node.ending;
  for (const CallNode& child : tree.children(node)) rest = rest - child.total;
  return rest;
}

}  // namespace hotline::analysis
