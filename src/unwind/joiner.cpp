#include "unwind/joiner.h"

#include <algorithm>

namespace hotline::unwind {

void Joiner::remember(int32_t tid, std::span<const Frame> frames, uint64_t time) {
  Recent& recent = threads_[tid];
  Stack& stack = recent.stacks[recent.next++ % kStacksKept];
  stack.time = time;
  stack.frames.assign(frames.begin(), frames.end());
  recent.latest = std::max(recent.latest, time);
}

std::optional<std::span<const Frame>> Joiner::callers_of(int32_t tid, const Frame& last,
                                                         uint64_t since) const {
  const auto thread = threads_.find(tid);
  if (thread == threads_.end()) return std::nullopt;
  std::optional<std::span<const Frame>> agreed;
  for (const Stack& stack : thread->second.stacks) {
    if (stack.time < since) continue;
    const auto same = std::ranges::find(stack.frames, last);
    if (same == stack.frames.end()) continue;
    const std::span<const Frame> callers(same + 1, stack.frames.end());
    if (agreed && !std::ranges::equal(*agreed, callers)) return std::nullopt;
    agreed = callers;
  }
  return agreed;
}

void Joiner::forget_before(uint64_t time) {
  absl::erase_if(threads_, [&](const auto& thread) { return thread.second.latest < time; });
}

}  // namespace hotline::unwind
