#include "analysis/aggregate.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <queue>
#include <tuple>

#include "analysis/codes.h"
#include "analysis/stacks/stack_batches.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

// One worker's share of a row.
struct Part {
  Context context;
  uint32_t code;
  uint32_t height;
  Cost cost;

  bool operator<(const Part& other) const {
    return std::tie(context, code) < std::tie(other.context, other.code);
  }
};

class SelfSums {
 public:
  void add(const Context& context, uint32_t code, Weight weight) {
    if (contexts_.empty() || context != contexts_[current_]) {
      const auto [number, is_new] = numbers_.try_emplace(context, contexts_.size());
      if (is_new) contexts_.push_back(context);
      current_ = number->second;
    }
    sums_[uint64_t{current_} << 32 | code] += weight;
  }

  Column<Part> sorted_parts() const {
    std::vector<uint64_t> ranks(contexts_.size());
    std::vector<Context> ranked = contexts_;
    std::ranges::sort(ranked);
    for (size_t rank = 0; rank < ranked.size(); ++rank) ranks[numbers_.at(ranked[rank])] = rank;
    std::vector<std::pair<uint64_t, const Weight*>> order;
    order.reserve(sums_.size());
    for (const auto& [key, sum] : sums_)
      order.emplace_back(ranks[key >> 32] << 32 | (key & UINT32_MAX), &sum);
    std::ranges::sort(order, {}, [](const auto& entry) { return entry.first; });
    Column<Part> parts;
    for (const auto& [key, sum] : order) {
      parts.push_back({ranked[key >> 32], static_cast<uint32_t>(key), 0, {*sum, *sum}});
    }
    return parts;
  }

 private:
  std::vector<Context> contexts_;
  absl::flat_hash_map<Context, uint32_t> numbers_;
  uint32_t current_ = 0;
  absl::flat_hash_map<uint64_t, Weight> sums_;  // By context and code.
};

// Sums one context at a time in an array by code, so that a frame costs no hashing.
class TotalSums {
 public:
  explicit TotalSums(const Codes& codes)
      : codes_(codes), slots_(codes.size()), self_(codes.size()) {}

  void add(const Profile& profile, const StackBatch& batch) {
    if (batch.context != context_) close_context();
    context_ = batch.context;
    for (size_t i = 0; i < batch.stacks.size(); ++i) {
      prefetch_ahead(profile, batch.stacks, i);
      add(batch.stacks[i]);
    }
  }

  // Batches came in order of context.
  Column<Part> sorted_parts() {
    close_context();
    return std::move(parts_);
  }

 private:
  struct Slot {
    Weight total;
    uint32_t stamp;  // The last stack that counted it: this is what counts recursion once.
    uint32_t height;
  };

  void add(const WeightedStack& stack) {
    const Weight weight = stack.weight;
    const uint32_t stamp = ++stamp_;
    Slot* const slots = slots_.data();
    uint32_t height = 0;
    const auto count = [&](uint32_t code) {
      Slot& slot = slots[code];
      if (slot.stamp == 0) [[unlikely]]
        touched_.push_back(code);
      // Recursion is too irregular to predict, so a mask stands in for the branch.
      const uint64_t is_first = slot.stamp == stamp ? 0 : UINT64_MAX;
      slot.total += {weight.samples & is_first, weight.period & is_first};
      slot.stamp = stamp;
      slot.height = std::max(slot.height, height);
    };
    codes_.frames().for_each(stack.stack, [&](uint32_t code) {
      ++height;
      count(code);
    });
    const uint32_t own = codes_.of_sample(stack.location);
    count(own);
    self_[own] += weight;
  }

  void close_context() {
    std::ranges::sort(touched_);
    for (const uint32_t code : touched_) {
      const Slot slot = std::exchange(slots_[code], {});
      parts_.push_back({context_, code, slot.height, {std::exchange(self_[code], {}), slot.total}});
    }
    touched_.clear();
  }

  const Codes& codes_;
  Column<Slot> slots_;
  Column<Weight> self_;
  std::vector<uint32_t> touched_;
  uint32_t stamp_ = 0;
  Context context_;
  Column<Part> parts_;
};

// Each worker's parts, in order.
using Shares = std::vector<Column<Part>>;

template <typename Sums>
Shares shares_of(PerWorker<Sums>& workers) {
  const std::vector<Sums*> all = workers.all();
  Shares shares(all.size());
  parallel_for(all.size(), [&](size_t i) { shares[i] = all[i]->sorted_parts(); });
  return shares;
}

Shares sum_self(const Selection& selection, const Grouping& grouping, const Codes& codes) {
  const Samples& samples = selection.profile().samples;
  const Contexts contexts(selection.profile(), grouping);
  PerWorker<SelfSums> workers;
  parallel_ranges(samples.size(), size_t{1} << 15, [&](size_t begin, size_t end) {
    SelfSums& sums = workers.local();
    for (size_t row = begin; row < end; ++row) {
      if (!selection.contains(row)) continue;
      sums.add(contexts.of(row), codes.of_sample(samples.location[row]), selection.weight_of(row));
    }
  });
  return shares_of(workers);
}

Shares sum_totals(const Selection& selection, const Grouping& grouping, const Codes& codes) {
  const StackBatches stacks = stack_batches(selection, grouping);
  PerWorker<TotalSums> workers;
  parallel_for(stacks.batches.size(), [&](size_t batch) {
    workers.local(codes).add(selection.profile(), stacks.batches[batch]);
  });
  return shares_of(workers);
}

std::vector<Row> join(const Shares& shares, const Codes& codes) {
  using Rest = std::span<const Part>;
  const auto is_later = [](Rest a, Rest b) { return b.front() < a.front(); };
  std::priority_queue<Rest, std::vector<Rest>, decltype(is_later)> queue(is_later);
  size_t parts = 0;
  for (const Column<Part>& share : shares) {
    if (!share.empty()) queue.emplace(share);
    parts += share.size();
  }
  std::vector<Row> rows;
  rows.reserve(parts);
  while (!queue.empty()) {
    const Rest rest = queue.top();
    queue.pop();
    if (rest.size() > 1) queue.push(rest.subspan(1));
    const Part& part = rest.front();
    const Code& code = codes[part.code];
    if (rows.empty() || rows.back().code != code || rows.back().context != part.context) {
      rows.push_back({part.context, code});
    }
    rows.back().cost += part.cost;
    rows.back().height = std::max(rows.back().height, part.height);
  }
  return rows;
}

}  // namespace

std::vector<Row> aggregate(const Selection& selection, const Grouping& grouping,
                           std::optional<StackView> totals) {
  const Profile& profile = selection.profile();
  if (profile.samples.stack.empty()) totals.reset();
  const Codes codes(profile, grouping, totals.value_or(StackView{.inlines = false}));
  return join((totals ? sum_totals : sum_self)(selection, grouping, codes), codes);
}

}  // namespace hotline::analysis
