// Parallel loops. A result must never depend on the number of threads: split work by the data,
// and merge in index order or with an operation that commutes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.h"

namespace hotline {

// Runs `job` with exactly this many threads, instead of one for each CPU that we may use.
void with_threads(size_t threads, FunctionRef<void()> job);

size_t worker_count();
// Below worker_count(), and the same for as long as one loop body runs.
size_t worker_index();

// Calls body(0) to body(count - 1). If some throw, the lowest index's exception is passed on.
// Loops may nest, and may run under a lock: a waiting thread takes on no outer loop's work.
void parallel_for(size_t count, FunctionRef<void(size_t)> body);

// Calls body(begin, end) for consecutive ranges of `grain` indexes.
void parallel_ranges(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body);

// Calls produce(index, slot) in parallel and consume(index, slot) in index order. The slot, below
// pipeline_slots(), belongs to that index from the first call to the end of the second.
void parallel_pipeline(size_t count, FunctionRef<void(size_t, size_t)> produce,
                       FunctionRef<void(size_t, size_t)> consume);
size_t pipeline_slots();

// One T for each thread that takes part in a loop, made on first use.
template <typename T>
class PerWorker {
 public:
  template <typename... Args>
  T& local(Args&&... args) {
    std::optional<T>& value = slots_[worker_index()].value;
    if (!value) value.emplace(std::forward<Args>(args)...);
    return *value;
  }

  // Those that were made.
  std::vector<T*> all() {
    std::vector<T*> made;
    for (Slot& slot : slots_) {
      if (slot.value) made.push_back(&*slot.value);
    }
    return made;
  }

 private:
  struct alignas(128) Slot {  // No two threads write to one cache line.
    std::optional<T> value;
  };
  std::vector<Slot> slots_ = std::vector<Slot>(worker_count());
};

// A stable merge sort, and so one whose result is the same on any number of threads.
template <typename T, typename Less = std::less<>>
void parallel_sort(std::span<T> items, Less less = {}) {
  constexpr size_t kSmallestRun = 4096;
  const auto first = items.begin();
  size_t run = std::max(kSmallestRun, items.size() / worker_count() + 1);
  parallel_ranges(items.size(), run, [&](size_t begin, size_t end) {
    std::stable_sort(first + begin, first + end, less);
  });
  for (; run < items.size(); run *= 2) {
    parallel_ranges(items.size(), run * 2, [&](size_t begin, size_t end) {
      std::inplace_merge(first + begin, first + std::min(begin + run, end), first + end, less);
    });
  }
}

}  // namespace hotline
