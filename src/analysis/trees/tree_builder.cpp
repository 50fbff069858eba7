#include "analysis/trees/tree_builder.h"

#include <algorithm>
#include <tuple>

namespace hotline::analysis {
namespace {

constexpr uint32_t kEnded = UINT32_MAX;
constexpr uint32_t kDropped = UINT32_MAX;
constexpr uint32_t kPrefetchLead = 16;

}  // namespace

TreeBuilder::TreeBuilder(const Profile& profile, const Frames& functions, Direction direction)
    : profile_(profile),
      functions_(functions),
      direction_(direction),
      tallies_(profile.functions.size()) {}

void TreeBuilder::add_whole(const WeightedStack& stack) {
  const std::span<const LocationId> locations = functions_.locations(stack.stack);
  const bool down = direction_ == Direction::ToCallees;
  paths_.push_back({down ? &locations.back() : &locations.front(),
                    static_cast<uint32_t>(locations.size()), 0, stack.weight});
}

void TreeBuilder::add_from(const WeightedStack& stack, FramePlace first) {
  const std::span<const LocationId> locations = functions_.locations(stack.stack);
  const uint32_t left = direction_ == Direction::ToCallees
                            ? first.depth + 1
                            : static_cast<uint32_t>(locations.size()) - first.depth;
  paths_.push_back({&locations[first.depth], left, first.frames_passed, stack.weight});
}

CallTree TreeBuilder::build(const Pruning& pruning) {
  CallTree tree{.nodes = {CallNode{}}};
  for (const Path& path : paths_) tree.nodes[0].total += path.weight;
  spare_.resize(paths_.size());
  next_.resize(paths_.size());
  pending_.push_back({0, 0, static_cast<uint32_t>(paths_.size()), false});
  while (!pending_.empty()) {
    const Pending pending = pending_.back();
    pending_.pop_back();
    tree.nodes[pending.node].ending = tally_next_functions(pending);
    add_children(tree, pending, pruning);
    hand_down_paths(tree, pending);
    for (const uint32_t function : tallied_) tallies_[function] = {};
    tallied_.clear();
  }
  paths_.resize(0);
  return tree;
}

uint32_t TreeBuilder::take_function(Path& path) const {
  const bool down = direction_ == Direction::ToCallees;
  const std::span<const uint32_t> frames = functions_.at(*path.location);
  const uint32_t function =
      frames[down ? frames.size() - 1 - path.frames_passed : path.frames_passed];
  if (++path.frames_passed == frames.size()) {
    path.frames_passed = 0;
    if (--path.locations_left > 0) path.location += down ? -1 : 1;
  }
  return function;
}

// Moves each path on by one frame. Returns the weight of those that had ended.
Weight TreeBuilder::tally_next_functions(const Pending& pending) {
  Path* const paths = (pending.is_in_spare ? spare_ : paths_).data();
  Weight ending;
  for (uint32_t i = pending.begin; i < pending.end; ++i) {
    if (i + kPrefetchLead < pending.end) __builtin_prefetch(paths[i + kPrefetchLead].location);
    Path& path = paths[i];
    if (path.locations_left == 0) {
      ending += path.weight;
      next_[i] = kEnded;
      continue;
    }
    const uint32_t function = next_[i] = take_function(path);
    Tally& tally = tallies_[function];
    if (tally.paths++ == 0) tallied_.push_back(function);
    tally.weight += path.weight;
  }
  return ending;
}

void TreeBuilder::add_children(CallTree& tree, const Pending& pending, const Pruning& pruning) {
  const size_t first = tree.nodes.size();
  const uint64_t siblings =
      tree.nodes[pending.node].total.period - tree.nodes[pending.node].ending.period;
  const uint64_t least =
      std::max(pruning.min_period, least_period(pruning.min_percent_of_parent, siblings));
  for (const uint32_t function : tallied_) {
    Tally& tally = tallies_[function];
    tally.next_place = kDropped;
    if (tally.weight.period < least) continue;
    tree.nodes.push_back({.function = {function}, .parent = pending.node, .total = tally.weight});
  }
  std::ranges::sort(
      std::span(tree.nodes).subspan(first), [&](const CallNode& a, const CallNode& b) {
        return std::tie(b.total.period, profile_.functions[a.function].name, a.function) <
               std::tie(a.total.period, profile_.functions[b.function].name, b.function);
      });
  tree.nodes.resize(std::min(tree.nodes.size(), first + pruning.max_children));
  CallNode& node = tree.nodes[pending.node];
  node.first_child = static_cast<uint32_t>(first);
  node.child_count = static_cast<uint32_t>(tree.nodes.size() - first);
  node.is_pruned = node.child_count < tallied_.size();
}

void TreeBuilder::hand_down_paths(const CallTree& tree, const Pending& pending) {
  const CallNode& node = tree.nodes[pending.node];
  uint32_t place = pending.begin;
  for (uint32_t child = node.first_child; child < node.first_child + node.child_count; ++child) {
    Tally& tally = tallies_[tree.nodes[child].function.value];
    if (tally.paths == pending.end - pending.begin) {  // Nothing to sort.
      pending_.push_back({child, place, pending.end, pending.is_in_spare});
      return;
    }
    pending_.push_back({child, place, place + tally.paths, !pending.is_in_spare});
    tally.next_place = place;
    place += tally.paths;
  }
  if (node.child_count == 0) return;
  const Path* const from = (pending.is_in_spare ? spare_ : paths_).data();
  Path* const to = (pending.is_in_spare ? paths_ : spare_).data();
  for (uint32_t i = pending.begin; i < pending.end; ++i) {
    if (next_[i] == kEnded) continue;
    uint32_t& next_place = tallies_[next_[i]].next_place;
    if (next_place != kDropped) to[next_place++] = from[i];
  }
}

}  // namespace hotline::analysis
