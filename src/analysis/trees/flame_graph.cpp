#include "analysis/trees/flame_graph.h"

#include <algorithm>

#include "analysis/trees/tree_builder.h"

namespace hotline::analysis {
namespace {

// `base` is the box of the tree's root.
void add_tower(const Profile& profile, const CallTree& tree, const FlameBox& base,
               std::vector<FlameBox>& boxes) {
  std::vector<std::pair<const CallNode*, FlameBox>> pending{{&tree.root(), base}};
  std::vector<const CallNode*> callees;
  while (!pending.empty()) {
    const auto [node, box] = pending.back();
    pending.pop_back();
    boxes.push_back(box);
    callees.clear();
    for (const CallNode& callee : tree.children(*node)) callees.push_back(&callee);
    std::ranges::stable_sort(callees, {}, [&](const CallNode* callee) -> const std::string& {
      return profile.functions[callee->function].name;
    });
    uint64_t left = box.left;
    for (const CallNode* callee : callees) {
      pending.emplace_back(
          callee, FlameBox{box.depth + 1, ThreadId::none(), callee->function, left, callee->total});
      left += callee->total.period;
    }
    std::reverse(pending.end() - callees.size(), pending.end());
  }
}

}  // namespace

std::vector<FlameBox> flame_graph(const Selection& selection, StackView view, double thinnest) {
  const Profile& profile = selection.profile();
  StackBatches stacks = stack_batches(selection, {{Key::Comm}});
  std::ranges::stable_sort(stacks.batches, {}, [&](const StackBatch& batch) -> const std::string& {
    return profile.threads[batch.context.thread].name;
  });
  Weight whole;
  for (const StackBatch& batch : stacks.batches) {
    for (const WeightedStack& stack : batch.stacks) whole += stack.weight;
  }
  const uint64_t least = std::max<uint64_t>(1, least_period(thinnest * 100, whole.period));

  const Frames functions(profile, view);
  TreeBuilder builder(profile, functions, Direction::ToCallees);
  std::vector<FlameBox> boxes{{.weight = whole}};
  uint64_t left = 0;
  for (auto batch = stacks.batches.begin(); batch != stacks.batches.end();) {
    const ThreadId thread = batch->context.thread;
    for (; batch != stacks.batches.end() && batch->context.thread == thread; ++batch) {
      for (const WeightedStack& stack : batch->stacks) builder.add_whole(stack);
    }
    const CallTree tree = builder.build({.min_period = least});
    const Weight weight = tree.root().total;
    if (weight.period < least) continue;
    add_tower(profile, tree, {.depth = 1, .thread = thread, .left = left, .weight = weight}, boxes);
    left += weight.period;
  }
  return boxes;
}

}  // namespace hotline::analysis
