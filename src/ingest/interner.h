// Ids for keys that many threads discover at once. Each thread numbers its own, with no locks;
// sorting all keys afterwards gives final ids that do not depend on who saw what.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <ranges>
#include <span>
#include <vector>

#include "base/pages.h"
#include "base/radix_sort.h"

namespace hotline::ingest {

// Keys are ordered by `<`, and have a rough_order() that agrees with it as far as it goes.
template <typename Key, typename KeyId>
class Interner {
 public:
  // Valid in this interner only, until final_id() translates it.
  KeyId local_id(const Key& key) {
    return ids_.try_emplace(key, KeyId::at(ids_.size())).first->second;
  }

  void prefetch(const Key& key) const { ids_.prefetch(key); }

  KeyId final_id(KeyId local) const { return final_ids_[local.value]; }

  // Returns the distinct keys of all `interners` in order; a final id is an index into them.
  static Column<Key> merge(std::span<Interner* const> interners) {
    std::vector<size_t> begin{0};
    for (const Interner* one : interners) begin.push_back(begin.back() + one->ids_.size());
    Column<Entry> entries(begin.back());
    parallel_for(interners.size(), [&](size_t i) {
      Interner& one = *interners[i];
      one.final_ids_.resize(one.ids_.size());
      Entry* next = entries.data() + begin[i];
      for (const auto& [key, id] : one.ids_) *next++ = {key, &one.final_ids_[id.value]};
      one.ids_ = {};
    });
    radix_sort(
        std::span(entries), [](const Entry& entry) { return entry.key.rough_order(); },
        [](const Entry& a, const Entry& b) { return a.key < b.key; });

    return number(entries);
  }

 private:
  struct Entry {
    Key key;
    KeyId* final_id;
  };

  static Column<Key> number(const Column<Entry>& sorted) {
    constexpr size_t kBlock = 32768;
    const auto is_new = [&](size_t i) { return i == 0 || sorted[i].key != sorted[i - 1].key; };
    std::vector<size_t> keys_before(sorted.size() / kBlock + 2);
    parallel_ranges(sorted.size(), kBlock, [&](size_t begin, size_t end) {
      keys_before[begin / kBlock + 1] = std::ranges::count_if(std::views::iota(begin, end), is_new);
    });
    std::partial_sum(keys_before.begin(), keys_before.end(), keys_before.begin());
    Column<Key> keys(keys_before.back());
    parallel_ranges(sorted.size(), kBlock, [&](size_t begin, size_t end) {
      for (size_t i = begin, count = keys_before[begin / kBlock]; i < end; ++i) {
        if (is_new(i)) keys[count++] = sorted[i].key;
        *sorted[i].final_id = KeyId::at(count - 1);
      }
    });
    return keys;
  }

  absl::flat_hash_map<Key, KeyId> ids_;
  Column<KeyId> final_ids_;
};

}  // namespace hotline::ingest
