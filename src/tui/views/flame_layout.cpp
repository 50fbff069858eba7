#include "tui/views/flame_layout.h"

#include <algorithm>
#include <cmath>

namespace hotline::tui {
namespace {

using analysis::CallNode;

std::vector<Box> boxes_below(const Tree& tree, const std::vector<Box>& parents,
                             double cells_per_period) {
  std::vector<Box> boxes;
  for (const Box& parent : parents) {
    const CallNode& above = tree.nodes[parent.node];
    double x = parent.exact_begin;
    for (uint32_t child = above.first_child; child < above.first_child + above.child_count;
         ++child) {
      const double size = static_cast<double>(tree.nodes[child].total.period) * cells_per_period;
      const Box box{child, static_cast<int>(std::lround(x)),
                    std::min<int>(std::lround(x + size), parent.end), x};
      if (size < 0.5) break;
      if (box.end > box.begin) boxes.push_back(box);
      x += size;
    }
  }
  return boxes;
}

}  // namespace

std::vector<std::vector<Box>> lay_out_flames(const Tree& tree,
                                             std::span<const analysis::Identity> zoom, int width) {
  std::vector<std::vector<Box>> levels{{{0, 0, width}}};
  const CallNode* zoomed = &tree.root();
  for (const analysis::Identity step : zoom) {
    const std::span<const CallNode> children = tree.children(*zoomed);
    const auto child = std::ranges::find(children, step, [&](const CallNode& node) {
      return analysis::identity_of(tree.question.profile(), node.function);
    });
    if (child == children.end()) break;
    zoomed = &*child;
    levels.push_back({{static_cast<uint32_t>(zoomed - tree.nodes.data()), 0, width}});
  }
  const double cells_per_period =
      width / static_cast<double>(std::max<uint64_t>(zoomed->total.period, 1));
  while (!levels.back().empty())
    levels.push_back(boxes_below(tree, levels.back(), cells_per_period));
  levels.pop_back();
  return levels;
}

}  // namespace hotline::tui
