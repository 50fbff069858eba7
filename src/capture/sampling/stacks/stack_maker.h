// Makes the user part of a callchain while the thread still lives. A stack that is deeper than its
// copy goes on in the thread's memory, whose outer frames seldom change in the few milliseconds
// since the sample, or else in one of the thread's recent stacks. Otherwise it is marked as cut.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <cstdint>
#include <vector>

#include "capture/sampling/stacks/processes.h"
#include "notes/cut_mark.h"
#include "perfdata/sample.h"
#include "unwind/joiner.h"
#include "unwind/unwinder.h"

namespace hotline::capture {

// In the kernel's form: a context word, then addresses from the leaf on.
using Callchain = std::vector<uint64_t>;

class StackMaker {
 public:
  explicit StackMaker(const unwind::Machine& machine) : machine_(machine), unwinder_(machine) {}

  // Live memory is read once a round for each thread. `horizon` is the latest time of its samples.
  void begin_round(Time horizon);

  // Each appends nothing if there is no user stack.
  void add_sampled(const perf_event_attr& attr, const perfdata::SampleHead& head,
                   const perfdata::SampleTail& tail, const Process* process, Callchain& chain);
  void add_sleeping(TaskIds task, const Process& process, Callchain& chain);

  // Whether over 1% of the recent stacks were deeper than their copies. Any thread may ask.
  bool joins_often() const { return joins_often_; }

  // By thread: where this round's stacks ended, of those whose copies were whole.
  const absl::flat_hash_map<int32_t, uint64_t>& stack_ends() const { return stack_ends_; }

  void forget_thread(int32_t tid) { joiner_.forget(tid); }
  void tidy(bool binaries_were_closed);

 private:
  unwind::Walk walk(const unwind::Registers& registers, Bytes stack, const Process* process);
  unwind::Walk walk_into_live_memory(int32_t tid, const unwind::Registers& registers,
                                     const Process& process);
  bool join(const perfdata::SampleHead& head, const unwind::Registers& registers, Bytes copy,
            uint64_t last_slot, const Process& process);
  bool join_live(int32_t tid, const unwind::Registers& registers, Bytes copy, uint64_t last_slot,
                 const Process& process);
  bool guess_frame_pointer(unwind::Registers registers, const Process& process);

  const unwind::Machine& machine_;
  unwind::Unwinder unwinder_;
  unwind::Joiner joiner_;
  Time horizon_ = 0;
  uint64_t recently_sampled_ = 0;
  uint64_t recently_deep_ = 0;
  std::atomic<bool> joins_often_ = false;
  absl::flat_hash_map<int32_t, int> live_reads_;  // In this round, by thread.
  absl::flat_hash_map<int32_t, uint64_t> stack_ends_;
  std::vector<unwind::Frame> frames_;
  std::vector<std::byte> memory_;  // From the stack pointer up.
};

}  // namespace hotline::capture
