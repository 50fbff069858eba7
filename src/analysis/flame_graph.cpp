#include "analysis/flame_graph.h"

#include <algorithm>

#include "analysis/function_stacks.h"
#include "analysis/prefix_tree.h"

namespace hotline::analysis {

std::vector<FlameBox> flame_graph(const Selection& selection, StackView view, double thinnest) {
  const Profile& profile = selection.profile();
  PrefixTree tree;
  std::vector<uint32_t> path;
  Column<Weight> weights;
  for (const FunctionStack& stack :
       function_stacks(selection, {{Key::Comm}}, view, Namesakes::Merged).rows) {
    path.resize(stack.functions.size() + 1);
    path[0] = stack.context.thread.value;
    std::ranges::transform(stack.functions, path.rbegin(), &FunctionId::value);
    const uint32_t node = tree.add(path);
    weights.resize(tree.nodes().size());
    weights[node] += stack.weight;
  }
  const std::vector<PrefixTree::Node>& nodes = tree.nodes();
  weights.resize(nodes.size());
  for (size_t node = nodes.size(); --node > 0;) weights[nodes[node].parent] += weights[node];

  const uint64_t least = std::max<uint64_t>(1, least_period(thinnest * 100, weights[0].period));
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> children;
  for (uint32_t node = 1; node < nodes.size(); ++node) {
    if (weights[node].period >= least) children[nodes[node].parent].push_back(node);
  }

  std::vector<FlameBox> boxes;
  std::vector<std::pair<uint32_t, FlameBox>> pending{{0, {.weight = weights[0]}}};
  while (!pending.empty()) {
    const auto [node, box] = pending.back();
    pending.pop_back();
    boxes.push_back(box);
    const bool is_root = node == 0;
    std::vector<uint32_t>& callees = children[node];
    std::ranges::sort(callees, {}, [&](uint32_t callee) -> const std::string& {
      const uint32_t frame = nodes[callee].frame;
      return is_root ? profile.threads[{frame}].name : profile.functions[{frame}].name;
    });
    uint64_t left = box.left;
    for (const uint32_t callee : callees) {
      FlameBox above{.depth = box.depth + 1, .left = left, .weight = weights[callee]};
      (is_root ? above.thread.value : above.function.value) = nodes[callee].frame;
      pending.emplace_back(callee, above);
      left += above.weight.period;
    }
    std::reverse(pending.end() - callees.size(), pending.end());
  }
  return boxes;
}

}  // namespace hotline::analysis
