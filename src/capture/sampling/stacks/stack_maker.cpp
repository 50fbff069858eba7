#include "capture/sampling/stacks/stack_maker.h"

#include <algorithm>

#include "capture/sampling/stacks/live_thread.h"

namespace hotline::capture {
namespace {

using unwind::Frame;
using unwind::Walk;

constexpr size_t kWord = sizeof(uint64_t);
// With this many, a sample still fits in a record along with its other fields.
constexpr size_t kMostFrames = 4096;
constexpr size_t kFirstLiveRead = 32 << 10;
constexpr size_t kLargestStack = 8 << 20;
constexpr int kLiveReadsPerRound = 4;
constexpr uint64_t kEntryFrameSize = 256;  // At most, as a rule.
constexpr uint64_t kRecentStacks = 4096;
constexpr Time kOldestJoin = kNanosPerSecond / 4;

// A thread that has moved on leaves its old frames behind, partly overwritten by new ones. Such a
// mixture shows as a call that leads somewhere else than to the frame below it.
bool calls_agree(std::span<const Frame> frames, const Process& process) {
  for (size_t i = 1; i < frames.size(); ++i) {
    const RuntimeAddress inside = frames[i - 1].address - (frames[i - 1].is_return_address ? 1 : 0);
    const auto callee = process.code_at(inside);
    const auto caller = process.code_at(frames[i].address);
    if (!frames[i].is_return_address || !callee || !caller) continue;
    if (callee->rules == nullptr || caller->rules == nullptr) continue;
    if (!caller->rules->may_call(caller->offset_of(frames[i].address), *callee->rules,
                                 callee->offset_of(inside))) {
      return false;
    }
  }
  return true;
}

void append(std::span<const Frame> frames, StackEnding ending, Callchain& chain) {
  if (frames.empty()) return;
  for (size_t i = 0; i < std::min(frames.size(), kMostFrames); ++i) {
    // Readers take the address after a context word as exact, and the others as return addresses.
    if (!frames[i].is_return_address) chain.push_back(PERF_CONTEXT_USER);
    chain.push_back(frames[i].address.value);
  }
  notes::mark_cut(chain, frames.size() > kMostFrames ? StackEnding::BeyondLimit : ending);
}

}  // namespace

void StackMaker::begin_round(Time horizon) {
  horizon_ = horizon;
  live_reads_.clear();
  stack_ends_.clear();
  joins_often_ = recently_deep_ * 100 > recently_sampled_;
  if (recently_sampled_ < kRecentStacks) return;
  recently_sampled_ /= 2;
  recently_deep_ /= 2;
}

void StackMaker::tidy(bool binaries_were_closed) {
  if (binaries_were_closed) unwinder_.forget_rules();
  joiner_.forget_before(horizon_ - kOldestJoin);
}

Walk StackMaker::walk(const unwind::Registers& registers, Bytes stack, const Process* process) {
  return unwinder_.walk(registers, stack, [&](RuntimeAddress address) {
    return process != nullptr ? process->code_at(address) : std::nullopt;
  });
}

void StackMaker::add_sampled(const perf_event_attr& attr, const perfdata::SampleHead& head,
                             const perfdata::SampleTail& tail, const Process* process,
                             Callchain& chain) {
  const unwind::Registers registers =
      machine_.registers_of_sample(attr.sample_regs_user, tail.user_registers.bytes());
  if (process != nullptr) {
    const auto code = process->code_at({registers[unwind::kProgramCounter]});
    if (code) unwinder_.prefetch(*code, tail.user_stack);
  }
  ++recently_sampled_;
  const Walk copied = walk(registers, tail.user_stack, process);
  if (copied.ending == StackEnding::ThreadEntry) {
    joiner_.remember(head.tid, copied.frames, head.time);
    uint64_t& end = stack_ends_[head.tid];
    end = std::max(end, copied.frames.back().stack_pointer + kEntryFrameSize);
  }
  if (copied.ending != StackEnding::BeyondCopy || process == nullptr) {
    return append(copied.frames, copied.ending, chain);
  }
  ++recently_deep_;
  frames_.assign(copied.frames.begin(), copied.frames.end());
  const bool is_joined = join(head, registers, tail.user_stack, copied.last_return_slot, *process);
  append(frames_, is_joined ? StackEnding::ThreadEntry : StackEnding::BeyondCopy, chain);
}

// The freshest evidence comes first: this round's look at the thread, a new look, older stacks.
bool StackMaker::join(const perfdata::SampleHead& head, const unwind::Registers& registers,
                      Bytes copy, uint64_t last_slot, const Process& process) {
  auto callers = joiner_.callers_of(head.tid, frames_.back(), horizon_);
  if (!callers && live_reads_[head.tid]++ < kLiveReadsPerRound &&
      join_live(head.tid, registers, copy, last_slot, process)) {
    joiner_.remember(head.tid, frames_, horizon_);
    return true;
  }
  if (!callers) callers = joiner_.callers_of(head.tid, frames_.back(), head.time - kOldestJoin);
  if (callers) frames_.insert(frames_.end(), callers->begin(), callers->end());
  return callers.has_value();
}

bool StackMaker::join_live(int32_t tid, const unwind::Registers& registers, Bytes copy,
                           uint64_t last_slot, const Process& process) {
  // The outermost frame that the copy shows must still be there.
  const unwind::StackCopy sampled{registers[machine_.stack_pointer], copy};
  if (sampled.holds(last_slot)) {
    memory_.clear();
    if (read_live_memory(tid, last_slot, kWord, memory_) != kWord) return false;
    if (load<uint64_t>(memory_.data()) != sampled.word(last_slot)) return false;
  }
  memory_.assign(copy.begin(), copy.end());
  const Walk whole = walk_into_live_memory(tid, registers, process);
  if (whole.ending != StackEnding::ThreadEntry || whole.frames.size() < frames_.size() ||
      !calls_agree(whole.frames.subspan(frames_.size() - 1), process)) {
    return false;
  }
  frames_.assign(whole.frames.begin(), whole.frames.end());
  return true;
}

Walk StackMaker::walk_into_live_memory(int32_t tid, const unwind::Registers& registers,
                                       const Process& process) {
  for (;;) {
    const size_t wanted = std::max(kFirstLiveRead, memory_.size() * 2);
    const uint64_t end = registers[machine_.stack_pointer] + memory_.size();
    const bool has_more = read_live_memory(tid, end, wanted, memory_) == wanted;
    const Walk result = walk(registers, memory_, &process);
    if (result.ending != StackEnding::BeyondCopy || !has_more || memory_.size() >= kLargestStack) {
      return result;
    }
  }
}

void StackMaker::add_sleeping(TaskIds task, const Process& process, Callchain& chain) {
  const std::optional<SleepingPlace> place = find_sleeping_place(task);
  if (!place) return;
  unwind::Registers registers;
  registers.set(unwind::kProgramCounter, place->program_counter);
  registers.set(machine_.stack_pointer, place->stack_pointer);
  memory_.clear();
  const Walk plain = walk_into_live_memory(task.tid, registers, process);
  frames_.assign(plain.frames.begin(), plain.frames.end());
  const bool is_guessed = plain.ending == StackEnding::NoRules && !frames_.empty() &&
                          guess_frame_pointer(registers, process);
  append(frames_, is_guessed ? StackEnding::ThreadEntry : plain.ending, chain);
}

// /proc does not tell a sleeping thread's frame pointer. If a frame needs it, it points just below
// the nearest return address from which a sound chain of calls leads to the thread's entry.
bool StackMaker::guess_frame_pointer(unwind::Registers registers, const Process& process) {
  constexpr int kMostTries = 64;
  const unwind::StackCopy stack{registers[machine_.stack_pointer], memory_};
  uint64_t slot = frames_.back().stack_pointer + kWord;
  for (int tries = 0; tries < kMostTries && stack.holds(slot); slot += kWord) {
    if (process.find({stack.word(slot)}) == nullptr) continue;
    ++tries;
    registers.set(machine_.frame_pointer, slot - kWord);
    const Walk tried = walk(registers, memory_, &process);
    if (tried.ending == StackEnding::ThreadEntry && tried.frames.size() > frames_.size() &&
        calls_agree(tried.frames.subspan(frames_.size() - 1), process)) {
      frames_.assign(tried.frames.begin(), tried.frames.end());
      return true;
    }
  }
  return false;
}

}  // namespace hotline::capture
