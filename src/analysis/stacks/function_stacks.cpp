#include "analysis/stacks/function_stacks.h"

#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <string_view>

#include "analysis/stacks/equal_stacks.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

Frames function_frames(const Profile& profile, StackView view, Namesakes namesakes) {
  if (namesakes == Namesakes::Apart) return {profile, view};
  Table<FunctionId, FunctionId> first;
  absl::flat_hash_map<std::string_view, FunctionId> by_name(profile.functions.size());
  for (const FunctionId id : profile.functions.ids()) {
    first.add(by_name.try_emplace(profile.functions[id].name, id).first->second);
  }
  return {profile, view, [&](const SourceFrame& frame) { return first[frame.function].value; }};
}

// Where each batch's part of a list begins, and last where the list ends.
std::vector<size_t> offsets(const std::vector<StackBatch>& batches,
                            FunctionRef<size_t(const WeightedStack&)> size_of) {
  std::vector<size_t> first(batches.size() + 1);
  parallel_for(batches.size(), [&](size_t batch) {
    size_t size = 0;
    for (const WeightedStack& stack : batches[batch].stacks) size += size_of(stack);
    first[batch + 1] = size;
  });
  std::partial_sum(first.begin(), first.end(), first.begin());
  return first;
}

}  // namespace

FunctionStacks function_stacks(const Selection& selection, const Grouping& grouping, StackView view,
                               Namesakes namesakes) {
  const Frames frames = function_frames(selection.profile(), view, namesakes);
  StackBatches stacks = stack_batches(selection, grouping);
  merge_equal_stacks(stacks, frames, [](const WeightedStack&) { return 0U; });

  const std::vector<StackBatch>& batches = stacks.batches;
  const auto first_row = offsets(batches, [](const WeightedStack&) -> size_t { return 1; });
  const auto first_frame = offsets(batches, [&](const WeightedStack& stack) {
    size_t count = 0;
    for_each_frame(frames, stack, [&](uint32_t) { ++count; });
    return count;
  });
  FunctionStacks result{Column<FunctionStack>(first_row.back()),
                        Column<FunctionId>(first_frame.back())};
  parallel_for(batches.size(), [&](size_t batch) {
    FunctionId* next = result.storage.data() + first_frame[batch];
    size_t row = first_row[batch];
    for (const WeightedStack& stack : batches[batch].stacks) {
      FunctionId* const begin = next;
      for_each_frame(frames, stack, [&](uint32_t function) { *next++ = {function}; });
      result.rows[row++] = {batches[batch].context, {begin, next}, stack.weight};
    }
  });
  return result;
}

}  // namespace hotline::analysis
