#include "capture/sampling/waits.h"

#include <algorithm>

namespace hotline::capture {
namespace {

constexpr Time kShortestSample = kNanosPerSecond / 1000;
constexpr Time kSlice = kNanosPerSecond / 2;
constexpr int kLooksPerRound = 64;

}  // namespace

Callchain& Waits::coming_stack(int32_t tid) {
  Callchain& coming = threads_[tid].coming;
  coming.clear();
  return coming;
}

void Waits::switch_out(TaskIds task, uint32_t cpu, Time time, bool is_preempted) {
  Thread& thread = threads_[task.tid];
  thread.is_waiting = !is_preempted;
  if (thread.is_waiting) {
    thread.task = task;
    thread.cpu = cpu;
    thread.began = thread.since = time;
    thread.stack.swap(thread.coming);
    thread.is_copied = !thread.stack.empty();
    thread.stack_seen_at = 0;
    if (thread.stack.empty() && !std::exchange(thread.is_queued, true)) unseen_.push_back(task.tid);
  }
  thread.coming.clear();
}

void Waits::switch_in(int32_t tid, Time time) {
  const auto found = threads_.find(tid);
  if (found == threads_.end()) return;
  Thread& thread = found->second;
  if (thread.is_waiting && thread.is_copied && time > thread.began) {
    thread.like_waits.add(time, time - thread.began, thread.stack, random_);
  }
  account(thread, time);
  report_short_waits(thread, time, kShortestSample);
  thread.is_waiting = false;
}

void Waits::notice_running(int32_t tid) {
  const auto found = threads_.find(tid);
  if (found != threads_.end()) found->second.is_waiting = false;
}

void Waits::end_thread(int32_t tid, Time time) {
  auto node = threads_.extract(tid);
  if (!node) return;
  report_short_waits(node.mapped(), time, 1);
}

void Waits::account(Thread& thread, Time time) {
  if (!thread.is_waiting || time <= thread.since) return;
  const Time length = time - std::exchange(thread.since, time);
  // The thread had woken by the time it was looked at, so that stack may be another wait's.
  if (time < thread.stack_seen_at) thread.stack.clear();
  const bool is_short = length < kShortestSample;
  if (is_short && !thread.unreported.enter(length, random_)) return;
  std::span<const uint64_t> stack = thread.stack;
  if (stack.empty()) stack = thread.like_waits.draw(time, time - thread.began);
  if (is_short) return thread.unreported.stack.assign(stack.begin(), stack.end());
  report_({thread.task, thread.cpu, time, length, stack});
}

void Waits::report_short_waits(Thread& thread, Time time, Time least) {
  DrawnStack& waits = thread.unreported;
  if (waits.among < least) return;
  report_({thread.task, thread.cpu, time, std::exchange(waits.among, 0), waits.stack});
}

void Waits::look_at_sleepers(FunctionRef<Time(TaskIds, Callchain&)> look) {
  for (int looks = 0; looks < kLooksPerRound && !unseen_.empty(); unseen_.pop_front()) {
    const auto found = threads_.find(unseen_.front());
    if (found == threads_.end()) continue;
    Thread& thread = found->second;
    thread.is_queued = false;
    if (!thread.is_waiting || !thread.stack.empty()) continue;
    thread.stack_seen_at = look(thread.task, thread.stack);
    ++looks;
  }
}

void Waits::report_long_waits(Time time) {
  for (auto& [tid, thread] : threads_) {
    if (thread.is_waiting && time >= std::max(thread.since + kSlice, thread.stack_seen_at)) {
      account(thread, time);
    }
  }
}

void Waits::end_all(Time time) {
  for (auto& [tid, thread] : threads_) {
    account(thread, time);
    report_short_waits(thread, time, 1);
  }
  threads_.clear();
  unseen_.clear();
}

}  // namespace hotline::capture
