#include "analysis/diff/tree_changes.h"

#include <algorithm>

#include "analysis/stacks/sample_frames.h"
#include "analysis/trees/prefix_tree.h"

namespace hotline::analysis {
namespace {

constexpr double kThinnestShare = 1.0 / 10'000;
constexpr uint32_t kLeftOut = UINT32_MAX;

struct Ending {
  uint32_t node;
  double period;
};

std::vector<Ending> add_run(const Selection& selection, StackView view,
                            const Matching::Places& places, PrefixTree& tree) {
  const Profile& profile = selection.profile();
  const Frames functions(
      profile, view, [&](const SourceFrame& frame) { return places.functions[frame.function]; });
  SampleFrames frames(profile, functions);
  std::vector<Ending> endings;
  for (size_t row = 0; row < profile.samples.size(); ++row) {
    if (!selection.contains(row)) continue;
    endings.push_back(
        {tree.add(frames.of_row(row)), static_cast<double>(profile.samples.period[row])});
  }
  return endings;
}

// The nodes to keep, each followed by all below it.
std::vector<uint32_t> wide_nodes(std::span<const PrefixTree::Node> nodes,
                                 std::span<const std::vector<Ending>> runs) {
  std::vector<bool> is_wide(nodes.size());
  std::vector<double> costs;
  for (const std::vector<Ending>& endings : runs) {
    costs.assign(nodes.size(), 0);
    for (const Ending& ending : endings) costs[ending.node] += ending.period;
    for (size_t node = nodes.size(); --node > 0;) costs[nodes[node].parent] += costs[node];
    for (size_t node = 0; node < nodes.size(); ++node) {
      if (costs[node] > costs[0] * kThinnestShare) is_wide[node] = true;
    }
  }
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> children;
  for (uint32_t node = 1; node < nodes.size(); ++node) {
    if (is_wide[node]) children[nodes[node].parent].push_back(node);
  }
  std::vector<uint32_t> order;
  for (std::vector<uint32_t> pending{0}; !pending.empty();) {
    order.push_back(pending.back());
    pending.pop_back();
    std::ranges::reverse_copy(children[order.back()], std::back_inserter(pending));
  }
  return order;
}

}  // namespace

std::vector<NodeChange> compare_trees(std::span<const Selection> runs, StackView view,
                                      const Matching& matching, Estimator& estimator) {
  PrefixTree tree;
  std::vector<std::vector<Ending>> endings;
  endings.reserve(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    endings.push_back(add_run(runs[run], view, matching.places[run], tree));
  }
  const std::vector<PrefixTree::Node>& nodes = tree.nodes();
  const std::vector<uint32_t> kept = wide_nodes(nodes, endings);
  std::vector<uint32_t> homes(nodes.size(), kLeftOut);  // The nearest kept node, at or above.
  for (uint32_t place = 0; place < kept.size(); ++place) homes[kept[place]] = place;
  for (size_t node = 1; node < nodes.size(); ++node) {
    if (homes[node] == kLeftOut) homes[node] = homes[nodes[node].parent];
  }

  std::vector<std::vector<Tally>> self(kept.size(), std::vector<Tally>(runs.size()));
  std::vector<std::vector<Tally>> total = self;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [node, period] : endings[run]) {
      const Tally sample{period, period * period};
      total[homes[node]][run] += sample;
      if (kept[homes[node]] == node) self[homes[node]][run] += sample;
    }
    for (size_t place = kept.size(); --place > 0;) {
      total[homes[nodes[kept[place]].parent]][run] += total[place][run];
    }
  }

  const auto cost_of = [](const std::vector<Tally>& tallies) {
    double cost = 0;
    for (const Tally& tally : tallies) cost += tally.cost;
    return cost;
  };
  double all = 1;
  for (size_t place = 0; place < kept.size(); ++place)
    all += cost_of(self[place]) + cost_of(total[place]);
  std::vector<NodeChange> changes;
  changes.reserve(kept.size());
  for (size_t place = 0; place < kept.size(); ++place) {
    const PrefixTree::Node& node = nodes[kept[place]];
    changes.push_back({homes[node.parent], node.frame,
                       estimator.of_cost(total[place], cost_of(total[place]) / all),
                       estimator.of_cost(self[place], cost_of(self[place]) / all)});
  }
  return changes;
}

}  // namespace hotline::analysis
