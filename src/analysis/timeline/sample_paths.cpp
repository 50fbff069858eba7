#include "analysis/timeline/sample_paths.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>

#include "analysis/aggregate.h"
#include "analysis/trees/prefix_tree.h"
#include "base/parallel.h"
#include "base/scatter.h"

namespace hotline::analysis {
namespace {

constexpr size_t kMostDraws = 40'000;
constexpr size_t kMostDrawnFrames = 4'000'000;  // Deep stacks get fewer draws.
constexpr size_t kChunkRows = size_t{1} << 15;
constexpr size_t kPrefetchLead = 8;
constexpr uint32_t kLeft = uint32_t{1} << 31;
constexpr uint32_t kStandIn = FunctionId::none().value;

// The functions of each sample's stack, in the order in which its path runs.
class Paths {
 public:
  Paths(const Profile& profile, Direction direction, StackView view)
      : profile_(profile), frames_(profile, view), direction_(direction) {}

  size_t size() const { return profile_.samples.size(); }

  // Equal for samples whose paths are surely equal.
  uint64_t identity(size_t row) const {
    const Samples& samples = profile_.samples;
    const uint64_t stack = samples.stack.empty() ? 0 : samples.stack[row].value;
    const LocationId location = samples.location[row];
    const std::span<const uint32_t> own = frames_.at(location);
    return (stack << 32) + (own.size() == 1 ? own[0] : location.value | uint32_t{1} << 31);
  }

  void prefetch(size_t row) const {
    if (row >= profile_.samples.stack.size()) return;
    const std::span<const LocationId> stack = profile_.stacks[profile_.samples.stack[row]];
    __builtin_prefetch(&stack.front());
    __builtin_prefetch(&stack[stack.size() / 2]);
    __builtin_prefetch(&stack.back());
  }

  // Goes on for as long as step(function) is true, and tells whether it reached the end.
  template <typename Step>
  bool walk(size_t row, Step step) const {
    const Samples& samples = profile_.samples;
    const LocationId sampled = samples.location[row];
    std::span<const LocationId> callers;
    if (!samples.stack.empty()) {
      callers = frames_.locations(samples.stack[row]);
      // With precise sampling, the stack's leaf can be a function that ran a moment later.
      if (function_at(callers.front()) == function_at(sampled)) callers = callers.subspan(1);
    }
    const bool is_upwards = direction_ == Direction::ToCallers;
    const auto pass = [&](LocationId location) -> bool {
      const std::span<const uint32_t> frames = frames_.at(location);
      if (frames.size() == 1) return step(frames[0]);
      return is_upwards ? std::ranges::all_of(frames, std::ref(step))
                        : std::ranges::all_of(frames | std::views::reverse, std::ref(step));
    };
    if (is_upwards) return pass(sampled) && std::ranges::all_of(callers, pass);
    return std::ranges::all_of(callers | std::views::reverse, pass) && pass(sampled);
  }

  // The frames of a path up to its first real function, and with it.
  size_t frames_to_keep(size_t row) const {
    return direction_ == Direction::ToCallers ? frames_.at(profile_.samples.location[row]).size()
                                              : 1;
  }

 private:
  uint32_t function_at(LocationId location) const { return frames_.at(location).back(); }

  const Profile& profile_;
  Frames frames_;
  Direction direction_;
};

// Remembers the results for recent paths: neighbouring samples often share one.
class RecentPaths {
 public:
  template <typename Find>
  uint32_t result_of(uint64_t identity, Find find) {
    Slot& slot = slots_[scatter(identity, kBits)];
    if (slot.identity != identity) slot = {identity, find()};
    return slot.result;
  }

 private:
  static constexpr int kBits = 12;
  struct Slot {
    uint64_t identity = UINT64_MAX;
    uint32_t result = 0;
  };
  std::vector<Slot> slots_ = std::vector<Slot>(size_t{1} << kBits);
};

std::optional<PrefixTree> place_all(const Paths& paths, size_t most_nodes,
                                    Column<uint32_t>& node_of_row) {
  PrefixTree tree;
  RecentPaths recent;
  for (size_t row = 0; row < paths.size(); ++row) {
    node_of_row[row] = recent.result_of(paths.identity(row), [&] {
      uint32_t node = 0;
      paths.walk(row, [&](uint32_t function) { return (node = tree.find_or_add(node, function)); });
      return node;
    });
    if (tree.size() > most_nodes) return std::nullopt;
  }
  return tree;
}

size_t draw_count(const Profile& profile) {
  size_t frames = 1;
  for (const std::span<const LocationId> stack : profile.stacks.rows) frames += stack.size();
  return std::min(kMostDraws, kMostDrawnFrames * (profile.stacks.rows.size() + 1) / frames);
}

// Calls draw(row, hits) for samples at even distances of period. The first event set gets half of
// the draws, and the others share the rest.
void draw_evenly(const Tracks& tracks, size_t all_draws, FunctionRef<void(size_t, uint32_t)> draw) {
  const std::vector<EventSet>& sets = tracks.sets();
  const Samples& samples = tracks.profile().samples;
  std::vector<uint64_t> distance;
  for (const EventSet& set : sets) {
    const size_t draws =
        sets.size() == 1 ? all_draws : all_draws / 2 / (distance.empty() ? 1 : sets.size() - 1);
    distance.push_back(set.weight.period / (draws + 1) + 1);
  }
  std::vector<uint64_t> passed(sets.size());
  for (size_t row = 0; row < samples.size(); ++row) {
    const uint32_t set = tracks.set_of(samples.event[row]);
    passed[set] += samples.period[row];
    if (passed[set] < distance[set]) continue;
    draw(row, static_cast<uint32_t>(passed[set] / distance[set]));
    passed[set] %= distance[set];
  }
}

// A tree of the `wanted` nodes, which are in order of weight. Each is followed by its heaviest
// child, so most steps of most paths read the next bytes.
PrefixTree likeliest_first(const PrefixTree& all, std::span<const uint32_t> wanted) {
  std::vector<uint32_t> heaviest_child(all.size());
  for (const uint32_t node : wanted | std::views::reverse) heaviest_child[all[node].parent] = node;
  PrefixTree kept;
  std::vector<uint32_t> kept_as(all.size());
  for (uint32_t node : wanted) {
    for (; node != 0 && kept_as[node] == 0; node = heaviest_child[node]) {
      kept_as[node] = kept.find_or_add(kept_as[all[node].parent], all[node].frame);
    }
  }
  return kept;
}

PrefixTree frequent_paths(const Tracks& tracks, const Paths& paths, size_t most_nodes) {
  PrefixTree drawn;
  // Hits in the high half, less the depth: a parent always ranks above its children.
  std::vector<int64_t> ranks(1);
  draw_evenly(tracks, draw_count(tracks.profile()), [&](size_t row, uint32_t hits) {
    uint32_t node = 0;
    int64_t depth = 0;
    paths.walk(row, [&](uint32_t function) {
      node = drawn.find_or_add(node, function);
      ++depth;
      const bool is_new = node == ranks.size();
      if (is_new) ranks.push_back(-depth);
      ranks[node] += int64_t{hits} << 32;
      return true;
    });
  });
  int64_t too_rare = 0;
  if (ranks.size() > most_nodes) {
    std::vector<int64_t> sorted = ranks;
    std::ranges::nth_element(sorted, sorted.begin() + most_nodes, std::greater());
    too_rare = sorted[most_nodes];
  }
  std::vector<uint32_t> frequent;
  for (uint32_t node = 1; node < drawn.size(); ++node) {
    if (ranks[node] > too_rare) frequent.push_back(node);
  }
  std::ranges::stable_sort(frequent, std::greater(),
                           [&](uint32_t node) { return ranks[node] >> 32; });
  return likeliest_first(drawn, frequent);
}

// The node in which a path ends, or kLeft plus the one after which it leaves the tree; kLeft alone
// if that is too early. Unflattened, each frame costs a call.
[[gnu::flatten]] uint32_t follow(const PrefixTree& tree, const Paths& paths, size_t row) {
  uint32_t node = 0;
  size_t depth = 0;
  const bool is_whole = paths.walk(row, [&](uint32_t function) {
    const uint32_t child = tree.find(node, function);
    if (child == 0) return false;
    node = child;
    ++depth;
    return true;
  });
  if (is_whole) return node;
  return depth < paths.frames_to_keep(row) ? kLeft : node | kLeft;
}

// Follows each path as far as the tree goes, then adds the beginnings and stand-ins that lack.
void place_within(PrefixTree& tree, const Paths& paths, Column<uint32_t>& node_of_row) {
  parallel_ranges(paths.size(), kChunkRows, [&](size_t begin, size_t end) {
    RecentPaths recent;
    for (size_t row = begin; row < end; ++row) {
      paths.prefetch(row + kPrefetchLead);
      node_of_row[row] =
          recent.result_of(paths.identity(row), [&] { return follow(tree, paths, row); });
    }
  });
  std::vector<uint32_t> stand_in_of(tree.size());
  for (size_t row = 0; row < paths.size(); ++row) {
    uint32_t& node = node_of_row[row];
    if (node == kLeft) {
      node = 0;
      size_t to_keep = paths.frames_to_keep(row);
      paths.walk(row, [&](uint32_t function) {
        node = tree.find_or_add(node, to_keep > 0 ? function : kStandIn);
        return to_keep-- > 0;
      });
    } else if (node > kLeft) {
      uint32_t& stand_in = stand_in_of[node - kLeft];
      if (stand_in == 0) stand_in = tree.find_or_add(node - kLeft, kStandIn);
      node = stand_in;
    }
  }
}

void put_in_preorder(const PrefixTree& tree, SamplePaths& result) {
  std::vector<uint32_t> sizes(tree.size(), 1);
  for (size_t node = tree.size(); --node > 0;) sizes[tree[node].parent] += sizes[node];

  std::vector<uint32_t> place(tree.size());
  std::vector<uint32_t> next_child_place(tree.size(), 1);
  result.nodes.assign(tree.size(), {FunctionId::none(), 0});
  for (uint32_t node = 1; node < tree.size(); ++node) {
    const uint32_t parent = tree[node].parent;
    place[node] = next_child_place[parent];
    next_child_place[parent] += sizes[node];
    next_child_place[node] = place[node] + 1;
    result.nodes[place[node]] = {{tree[node].frame}, result.nodes[place[parent]].depth + 1};
    result.has_stand_ins |= tree[node].frame == kStandIn;
  }
  for (uint32_t& node : result.node_of_row) node = place[node];
}

}  // namespace

SamplePaths sample_paths(const Tracks& tracks, Direction direction, StackView view,
                         size_t most_nodes) {
  const Paths paths(tracks.profile(), direction, view);
  SamplePaths result{.node_of_row = Column<uint32_t>(paths.size())};
  std::optional<PrefixTree> tree = place_all(paths, most_nodes, result.node_of_row);
  if (!tree) {
    tree = frequent_paths(tracks, paths, most_nodes);
    place_within(*tree, paths, result.node_of_row);
  }
  put_in_preorder(*tree, result);
  return result;
}

Table<FunctionId, uint64_t> function_totals(const Profile& profile, const EventSet& events,
                                            StackView view) {
  Table<FunctionId, uint64_t> totals(profile.functions.size());
  const Selection selection(profile, {.events = events.events});
  for (const Row& row : aggregate(selection, {{Key::Function}}, view)) {
    totals[row.code.function] += row.cost.total.period;
  }
  return totals;
}

}  // namespace hotline::analysis
