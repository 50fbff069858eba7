#include "analysis/function_stacks.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numeric>
#include <string_view>

#include "analysis/stack_batches.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

// Equal stacks are found in this many independent sets, chosen by hash.
constexpr size_t kShards = 16;

Frames function_frames(const Profile& profile, StackView view, Namesakes namesakes) {
  if (namesakes == Namesakes::Apart) return {profile, view};
  Table<FunctionId, FunctionId> first;
  absl::flat_hash_map<std::string_view, FunctionId> by_name(profile.functions.size());
  for (const FunctionId id : profile.functions.ids()) {
    first.add(by_name.try_emplace(profile.functions[id].name, id).first->second);
  }
  return {profile, view, [&](const SourceFrame& frame) { return first[frame.function].value; }};
}

template <typename Visit>
void for_each_frame(const Frames& frames, const WeightedStack& stack, Visit visit) {
  if (stack.stack.valid()) {
    frames.for_each(stack.stack, visit);
  } else {
    std::ranges::for_each(frames.at(stack.location), visit);
  }
}

// Fills `result` with a row for each weighted stack, and returns the rows' hashes.
Column<uint64_t> translate(const std::vector<StackBatch>& batches, const Frames& frames,
                           bool may_expand, FunctionStacks& result) {
  std::vector<size_t> first_row(batches.size() + 1);
  std::vector<size_t> first_frame(batches.size() + 1);
  parallel_for(batches.size(), [&](size_t batch) {
    size_t count = 0;
    for (const WeightedStack& stack : batches[batch].stacks) {
      if (may_expand || !stack.stack.valid()) {
        for_each_frame(frames, stack, [&](uint32_t) { ++count; });
      } else {
        count += frames.locations(stack.stack).size();
      }
    }
    first_row[batch + 1] = batches[batch].stacks.size();
    first_frame[batch + 1] = count;
  });
  std::partial_sum(first_row.begin(), first_row.end(), first_row.begin());
  std::partial_sum(first_frame.begin(), first_frame.end(), first_frame.begin());

  result.rows.resize(first_row.back());
  result.storage.resize(first_frame.back());
  Column<uint64_t> hashes(first_row.back());
  parallel_for(batches.size(), [&](size_t batch) {
    const Context& context = batches[batch].context;
    FunctionId* next = &result.storage[first_frame[batch]];
    size_t row = first_row[batch];
    for (const WeightedStack& stack : batches[batch].stacks) {
      FunctionId* const begin = next;
      for_each_frame(frames, stack, [&](uint32_t function) { *next++ = {function}; });
      const std::span<const FunctionId> functions(begin, next);
      hashes[row] = absl::HashOf(context, as_text(std::as_bytes(functions)));
      result.rows[row++] = {context, functions, stack.weight};
    }
  });
  return hashes;
}

// Moves the weight of each repeated row to the first of its kind, and leaves it without functions.
void merge_equal(std::span<FunctionStack> rows, const Column<uint64_t>& hashes) {
  const auto hash = [&](uint32_t row) { return hashes[row]; };
  const auto equal = [&](uint32_t a, uint32_t b) {
    return hashes[a] == hashes[b] && rows[a].context == rows[b].context &&
           std::ranges::equal(rows[a].functions, rows[b].functions);
  };
  parallel_for(kShards, [&](size_t shard) {
    absl::flat_hash_set<uint32_t, decltype(hash), decltype(equal)> seen(rows.size() / kShards, hash,
                                                                        equal);
    for (uint32_t row = 0; row < rows.size(); ++row) {
      if ((hashes[row] >> 48) % kShards != shard) continue;
      const auto [first, is_new] = seen.insert(row);
      if (is_new) continue;
      rows[*first].weight += rows[row].weight;
      rows[row].functions = {};
    }
  });
}

}  // namespace

FunctionStacks function_stacks(const Selection& selection, const Grouping& grouping, StackView view,
                               Namesakes namesakes) {
  const Profile& profile = selection.profile();
  const StackBatches stacks = stack_batches(selection, grouping);
  const bool may_expand = view.inlines && !profile.source_frames.empty();
  FunctionStacks result;
  const Column<uint64_t> hashes =
      translate(stacks.batches, function_frames(profile, view, namesakes), may_expand, result);
  merge_equal(result.rows, hashes);
  const auto repeats =
      std::ranges::remove_if(result.rows, [](const auto& row) { return row.functions.empty(); });
  result.rows.resize(result.rows.size() - repeats.size());
  return result;
}

}  // namespace hotline::analysis
