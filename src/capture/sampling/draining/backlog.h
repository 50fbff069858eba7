// The queue between the thread that drains the rings and the one that works on their records.
// Adding never waits, so slow unwinding or a slow disk cannot let the rings overflow.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "capture/sampling/draining/batch.h"

namespace hotline::capture {

class Backlog {
 public:
  void add(Batch batch) {
    {
      const std::scoped_lock lock(mutex_);
      bytes_ += batch.records.size();
      batches_.push_back(std::move(batch));
    }
    changed_.notify_one();
  }

  void close() {
    {
      const std::scoped_lock lock(mutex_);
      is_closed_ = true;
    }
    changed_.notify_one();
  }

  // Waits for a batch; nothing once the queue is closed and empty.
  std::optional<Batch> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || !batches_.empty(); });
    if (batches_.empty()) return std::nullopt;
    Batch batch = std::move(batches_.front());
    batches_.pop_front();
    bytes_ -= batch.records.size();
    return batch;
  }

  // A batch that is done with lends its memory to a later one, which spares fresh pages.
  void give_back(Batch batch) {
    if (batch.entries.empty()) return;
    batch.records.clear();
    batch.entries.clear();
    const std::scoped_lock lock(mutex_);
    spare_ = {std::move(batch.records), std::move(batch.entries), std::move(batch.stack_ends)};
  }
  Batch blank() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(spare_, {});
  }

  uint64_t bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> batches_;
  Batch spare_;
  uint64_t bytes_ = 0;
  bool is_closed_ = false;
};

}  // namespace hotline::capture
