#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace hotline {

void with_threads(size_t threads, FunctionRef<void()> job) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute([&] { job(); });
}

size_t worker_count() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

size_t worker_index() {
  return static_cast<size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
}

void parallel_for(size_t count, FunctionRef<void(size_t)> body) {
  if (count <= 1) {
    if (count == 1) body(0);
    return;
  }
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failed_index = count;
  // Indexes are handed out in order, so that callers can put their longest jobs first.
  std::atomic<size_t> next = 0;
  const auto work = [&](size_t /*worker*/) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        body(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(failed_index, index);
      }
    }
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(size_t{0}, std::min(count, worker_count()), work, tbb::simple_partitioner());
  });
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body) {
  parallel_for((count + grain - 1) / grain,
               [&](size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

size_t pipeline_slots() { return worker_count() * 2; }

void parallel_pipeline(size_t count, FunctionRef<void(size_t, size_t)> produce,
                       FunctionRef<void(size_t, size_t)> consume) {
  const size_t slots = pipeline_slots();
  size_t next = 0;
  const auto hand_out = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  const auto make = [&](size_t index) {
    produce(index, index % slots);
    return index;
  };
  const auto use = [&](size_t index) { consume(index, index % slots); };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(slots, tbb::make_filter<void, size_t>(Mode::serial_in_order, hand_out) &
                                    tbb::make_filter<size_t, size_t>(Mode::parallel, make) &
                                    tbb::make_filter<size_t, void>(Mode::serial_in_order, use));
}

}  // namespace hotline
