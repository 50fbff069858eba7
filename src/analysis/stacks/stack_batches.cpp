#include "analysis/stacks/stack_batches.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/parallel.h"

namespace hotline::analysis {
namespace {

constexpr size_t kChunkRows = size_t{1} << 14;

// Turns one chunk of samples after another into batches.
class ChunkSorter {
 public:
  void gather(const Selection& selection, const Contexts& contexts, size_t begin, size_t end) {
    entries_.clear();
    groups_.clear();
    numbers_.clear();
    const Samples& samples = selection.profile().samples;
    const bool has_stacks = !samples.stack.empty();
    uint32_t group = 0;
    for (size_t row = begin; row < end; ++row) {
      if (!selection.contains(row)) continue;
      const Context context = contexts.of(row);
      if (groups_.empty() || context != groups_[group].context) group = group_of(context);
      add({has_stacks ? samples.stack[row] : StackId::none(), samples.location[row],
           selection.weight_of(row)},
          group);
    }
  }

  std::vector<StackBatch> store(WeightedStack* into) {
    std::vector<StackBatch> batches;
    batches.reserve(groups_.size());
    for (Group& group : groups_) {
      batches.push_back({group.context, {into, group.size}});
      group.next = into;
      into += group.size;
    }
    for (const Entry& entry : entries_) *groups_[entry.group].next++ = entry.stack;
    return batches;
  }

 private:
  struct Entry {
    WeightedStack stack;
    uint32_t group;
  };
  struct Group {
    Context context;
    size_t size = 0;
    WeightedStack* next = nullptr;
  };

  uint32_t group_of(const Context& context) {
    const auto [number, is_new] = numbers_.try_emplace(context, groups_.size());
    if (is_new) groups_.push_back({context});
    return number->second;
  }

  void add(const WeightedStack& sample, uint32_t group) {
    // A slot left by an earlier chunk or another stack fails the comparison, which only costs a
    // sum.
    const uint32_t id = sample.stack.valid() ? sample.stack.value : sample.location.value;
    uint32_t& slot = recent_[id % kChunkRows];
    if (slot < entries_.size()) {
      Entry& seen = entries_[slot];
      if (seen.stack.stack == sample.stack && seen.stack.location == sample.location &&
          seen.group == group) {
        seen.stack.weight += sample.weight;
        return;
      }
    }
    slot = static_cast<uint32_t>(entries_.size());
    entries_.push_back({sample, group});
    ++groups_[group].size;
  }

  std::vector<Entry> entries_;
  std::vector<Group> groups_;
  absl::flat_hash_map<Context, uint32_t> numbers_;
  std::vector<uint32_t> recent_ = std::vector<uint32_t>(kChunkRows);  // Places in entries_.
};

}  // namespace

StackBatches stack_batches(const Selection& selection, const Grouping& grouping) {
  const size_t rows = selection.profile().samples.size();
  const Contexts contexts(selection.profile(), grouping);
  StackBatches result{.storage = Column<WeightedStack>(rows)};
  std::vector<std::vector<StackBatch>> by_chunk(rows / kChunkRows + 1);
  PerWorker<ChunkSorter> sorters;
  parallel_ranges(rows, kChunkRows, [&](size_t begin, size_t end) {
    ChunkSorter& sorter = sorters.local();
    sorter.gather(selection, contexts, begin, end);
    by_chunk[begin / kChunkRows] = sorter.store(&result.storage[begin]);
  });
  for (const auto& batches : by_chunk) {
    result.batches.insert(result.batches.end(), batches.begin(), batches.end());
  }
  std::ranges::stable_sort(result.batches, {}, &StackBatch::context);
  return result;
}

}  // namespace hotline::analysis
