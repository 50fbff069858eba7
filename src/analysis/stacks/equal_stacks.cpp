#include "analysis/stacks/equal_stacks.h"

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "base/parallel.h"

namespace hotline::analysis {
namespace {

using Tag = FunctionRef<uint32_t(const WeightedStack&)>;

// All that tells a stack from others of its context, as bytes.
class Speller {
 public:
  Speller(const Frames& frames, Tag tag) : frames_(frames), tag_(tag) {}

  // Valid until the next call.
  std::string_view spell(const WeightedStack& stack) {
    size_t size = 0;
    numbers_[size++] = tag_(stack);
    for_each_frame(frames_, stack, [&](uint32_t number) {
      if (size == numbers_.size()) [[unlikely]]
        numbers_.resize(size * 2);
      numbers_[size++] = number;
    });
    return as_text(std::as_bytes(std::span(numbers_).first(size)));
  }

 private:
  const Frames& frames_;
  Tag tag_;
  std::vector<uint32_t> numbers_ = std::vector<uint32_t>(256);
};

// Remembers the stacks of one context.
class Merger {
 public:
  Merger(const Frames& frames, Tag tag) : known_(frames, tag), new_(frames, tag) {}

  void enter(const Context& context) {
    if (std::exchange(context_, context) != context) seen_.clear();
  }

  // A repeat gives its weight to the first of its kind.
  void add(WeightedStack& stack, uint64_t hash) {
    for (;; ++hash) {
      const auto [entry, is_new] = seen_.try_emplace(hash, &stack);
      if (is_new) return;
      if (known_.spell(*entry->second) != new_.spell(stack)) continue;
      entry->second->weight += std::exchange(stack.weight, {});
      return;
    }
  }

 private:
  Speller known_;
  Speller new_;
  Context context_;
  absl::flat_hash_map<uint64_t, WeightedStack*> seen_;
};

}  // namespace

void merge_equal_stacks(StackBatches& stacks, const Frames& frames, Tag tag) {
  Column<uint64_t> hashes(stacks.storage.size());
  const auto hash_of = [&](const WeightedStack& stack) -> uint64_t& {
    return hashes[&stack - stacks.storage.data()];
  };
  parallel_for(stacks.batches.size(), [&](size_t batch) {
    Speller speller(frames, tag);
    for (const WeightedStack& stack : stacks.batches[batch].stacks) {
      hash_of(stack) = absl::HashOf(speller.spell(stack));
    }
  });
  // Equal stacks have equal hashes, so each worker can take its own share of the hashes.
  const uint64_t shares = worker_count();
  parallel_for(shares, [&](size_t share) {
    Merger merger(frames, tag);
    for (const StackBatch& batch : stacks.batches) {
      merger.enter(batch.context);
      for (WeightedStack& stack : batch.stacks) {
        if ((hash_of(stack) >> 32) * shares >> 32 == share) merger.add(stack, hash_of(stack));
      }
    }
  });
  parallel_for(stacks.batches.size(), [&](size_t batch) {
    std::span<WeightedStack>& list = stacks.batches[batch].stacks;
    const auto repeats = std::ranges::remove(list, Weight{}, &WeightedStack::weight);
    list = list.first(list.size() - repeats.size());
  });
}

}  // namespace hotline::analysis
