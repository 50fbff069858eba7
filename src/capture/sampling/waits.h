// Turns context switches into waits: the time from when a thread blocks until it runs again. Being
// preempted is not waiting. Every nanosecond is reported once, in pieces of a useful size: short
// waits add up until they are worth a sample, and a long one is reported in slices as it goes on.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <functional>
#include <span>

#include "base/function_ref.h"
#include "capture/sampling/stacks/like_waits.h"
#include "capture/sampling/stacks/stack_maker.h"

namespace hotline::capture {

struct Wait {
  TaskIds task;
  uint32_t cpu = 0;
  Time end = 0;
  Time length = 0;
  std::span<const uint64_t> callchain;  // Empty if the stack could not be seen.
};

class Waits {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): its draws need be no secret.
  explicit Waits(std::function<void(const Wait&)> report) : report_(std::move(report)) {}

  // Calls are in order of time.

  // To be filled with the stack in which the thread is about to leave its CPU.
  Callchain& coming_stack(int32_t tid);
  void switch_out(TaskIds task, uint32_t cpu, Time time, bool is_preempted);
  void switch_in(int32_t tid, Time time);
  // It is running, so any wait whose end was lost is over.
  void notice_running(int32_t tid);
  void end_thread(int32_t tid, Time time);

  // For waits that came without a stack: `look` appends the one that the thread sleeps in now, and
  // returns the time at which it had finished looking.
  void look_at_sleepers(FunctionRef<Time(TaskIds, Callchain&)> look);
  void report_long_waits(Time time);
  void end_all(Time time);

 private:
  struct Thread {
    TaskIds task;
    uint32_t cpu = 0;
    bool is_waiting = false;
    bool is_queued = false;
    bool is_copied = false;  // The kernel gave its stack.
    Time began = 0;
    Time since = 0;         // Accounted for until then.
    DrawnStack unreported;  // Short waits.
    Callchain stack;
    Time stack_seen_at = 0;  // The stack is that of a wait that lasted until then.
    Callchain coming;
    LikeWaits like_waits;
  };

  void account(Thread& thread, Time time);
  // Reports the short waits, if they add up to `least`.
  void report_short_waits(Thread& thread, Time time, Time least);

  std::function<void(const Wait&)> report_;
  absl::flat_hash_map<int32_t, Thread> threads_;
  std::minstd_rand random_;
  std::deque<int32_t> unseen_;  // Threads whose wait lacks a stack.
};

}  // namespace hotline::capture
