// Completes a stack that is deeper than its copy from the same thread's recent complete stacks. A
// frame with the same return address at the same stack pointer is taken to be the same frame,
// unless those stacks disagree about its callers.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "unwind/unwinder.h"

namespace hotline::unwind {

class Joiner {
 public:
  // `frames` reach the thread's entry, and were on its stack at `time`.
  void remember(int32_t tid, std::span<const Frame> frames, uint64_t time);
  // The frames above `last`, by the stacks from `since` on. Valid until the next change.
  std::optional<std::span<const Frame>> callers_of(int32_t tid, const Frame& last,
                                                   uint64_t since) const;

  void forget(int32_t tid) { threads_.erase(tid); }
  void forget_before(uint64_t time);

 private:
  static constexpr size_t kStacksKept = 16;

  struct Stack {
    uint64_t time = 0;
    std::vector<Frame> frames;
  };
  struct Recent {
    std::array<Stack, kStacksKept> stacks;
    size_t next = 0;
    uint64_t latest = 0;
  };

  absl::flat_hash_map<int32_t, Recent> threads_;
};

}  // namespace hotline::unwind
