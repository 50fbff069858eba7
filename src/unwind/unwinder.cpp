// A walk first follows only the stack and frame pointers, by cached Rules. In the rare case that a
// frame turns out to depend on another register, it starts again and keeps all of them.
#include "unwind/unwinder.h"

#include <algorithm>

#include "base/scatter.h"
#include "unwind/cursor.h"

namespace hotline::unwind {
namespace {

constexpr int kCacheBits = 15;
constexpr uint64_t kWord = sizeof(uint64_t);
// Hand-written code may push the six registers that it must preserve, and align the stack.
constexpr uint64_t kWordsToSearch = 8;
constexpr size_t kBytesPrefetched = 2048;

uint64_t key_of(FileOffset offset, bool is_return_address) {
  return offset.value * 2 + (is_return_address ? 1 : 0);
}

size_t slot_of(const CodeRules* rules, uint64_t key) {
  return scatter(key + reinterpret_cast<uintptr_t>(rules), kCacheBits);
}

}  // namespace

class Unwinder::Pass {
 public:
  enum class Keeps : uint8_t { Pointers, AllRegisters };

  Pass(Unwinder& owner, const Registers& registers, Bytes stack, FindCode find_code, Keeps keeps)
      : owner_(owner),
        machine_(owner.machine_),
        stack_{registers[machine_.stack_pointer], stack},
        cursor_(machine_, registers, stack_),
        find_code_(find_code),
        keeps_(keeps) {}

  Walk run() {
    owner_.frames_.clear();
    locate({cursor_.program_counter()});
    const StackEnding ending = climb();
    return {owner_.frames_, ending, last_return_slot_};
  }

  bool lacked_register() const { return lack_ == Lack::Register; }

 private:
  StackEnding climb() {
    // Each frame but the first takes a word of the stack, so more than this means a loop.
    const size_t most_frames = stack_.bytes.size() / kWord + 2;
    while (owner_.frames_.size() < most_frames) {
      const Frame frame{
          {cursor_.program_counter()}, cursor_.stack_pointer(), cursor_.is_return_address()};
      owner_.frames_.push_back(frame);
      last_return_slot_ = cursor_.return_slot();

      const Rule rule = rule_for(frame);
      if (rule.kind == Rule::Kind::ThreadEntry) return StackEnding::ThreadEntry;
      // No call comes before the code that a signal handler returns to.
      if (rule.kind == Rule::Kind::SignalReturn) owner_.frames_.back().is_return_address = false;
      lack_ = step(rule, frame);
      if (lack_ == Lack::Memory) return StackEnding::BeyondCopy;
      if (lack_ != Lack::None || !has_climbed(frame)) break;
      // Coroutine libraries end a stack with a return address of zero.
      if (cursor_.program_counter() == 0 && rule.kind != Rule::Kind::Missing) {
        return StackEnding::ThreadEntry;
      }
      came_from_vdso_ = code_.is_vdso;
      if (!locate_caller()) break;
    }
    return StackEnding::NoRules;
  }

  Rule rule_for(const Frame& frame) {
    if (code_.is_vdso && machine_.signal_return_is_in_vdso && frame.is_return_address &&
        !came_from_vdso_) {
      return {.kind = Rule::Kind::SignalReturn};
    }
    if (code_.rules == nullptr) return {};
    return owner_.rule_at(*code_.rules, code_.offset_of(frame.address), frame.is_return_address);
  }

  Lack step(const Rule& rule, const Frame& frame) {
    switch (rule.kind) {
      case Rule::Kind::SignalReturn:
        return cursor_.step_over_signal();
      case Rule::Kind::Missing:
        return guess_caller();
      case Rule::Kind::FullRow:
        return step_by_row(frame).value_or(Lack::Understanding);
      default:
        if (keeps_ == Keeps::AllRegisters && step_by_row(frame) == Lack::None) return Lack::None;
        return cursor_.step(rule);
    }
  }

  std::optional<Lack> step_by_row(const Frame& frame) {
    const auto row = code_.rules->row_at(code_.offset_of(frame.address), frame.is_return_address);
    return row ? std::optional(cursor_.step(*row)) : std::nullopt;
  }

  // JIT code keeps a frame pointer. Assembly in a binary often does not, and following the one
  // that it inherited would skip its callers, so look for a return address close by first.
  Lack guess_caller() {
    // A leaf that makes no frame record, as in the vdso. Had it made a call, the link register
    // would point back into its own mapping.
    if (const auto link = cursor_.unsaved_link();
        link && !code_.contains({*link}) && find_code_({*link})) {
      cursor_.step_to_link(*link);
      return Lack::None;
    }
    if (code_.rules != nullptr && machine_.ends_with_call != nullptr) {
      uint64_t slot = cursor_.stack_pointer();
      for (uint64_t searched = 0; searched < kWordsToSearch; ++searched, slot += kWord) {
        if (!stack_.holds(slot) || slot == cursor_.frame_pointer()) break;
        if (!follows_call({stack_.word(slot)})) continue;
        cursor_.step_to_slot(slot);
        return Lack::None;
      }
    }
    return cursor_.step_by_frame_pointer();
  }

  bool follows_call(RuntimeAddress address) const {
    const std::optional<CodeRange> code = find_code_(address);
    return code && code->rules != nullptr && code->rules->follows_call(code->offset_of(address));
  }

  // A signal handler may run on a stack of its own, and a leaf may not have made a frame.
  bool has_climbed(const Frame& callee) const {
    return cursor_.stack_pointer() > callee.stack_pointer || !cursor_.is_return_address() ||
           (cursor_.stack_pointer() == callee.stack_pointer && !callee.is_return_address);
  }

  bool locate(RuntimeAddress address) {
    if (code_.contains(address)) return true;
    code_ = find_code_(address).value_or(CodeRange{});
    return code_.size != 0;
  }

  bool locate_caller() {
    for (const uint8_t width : machine_.address_widths) {
      const uint64_t address = cursor_.program_counter() & (~uint64_t{0} >> (64 - width));
      if (!locate({address})) continue;
      cursor_.strip_signature(address);
      return true;
    }
    return false;
  }

  Unwinder& owner_;
  const Machine& machine_;
  StackCopy stack_;
  Cursor cursor_;
  FindCode find_code_;
  Keeps keeps_;
  CodeRange code_;
  bool came_from_vdso_ = false;
  uint64_t last_return_slot_ = 0;
  Lack lack_ = Lack::None;
};

Unwinder::Unwinder(const Machine& machine) : machine_(machine), cache_(size_t{1} << kCacheBits) {}

void Unwinder::forget_rules() { std::ranges::fill(cache_, Pair{}); }

void Unwinder::prefetch(const CodeRange& code, Bytes stack) const {
  for (size_t at = 0; at + kWord <= std::min(stack.size(), kBytesPrefetched); at += kWord) {
    const RuntimeAddress address{load<uint64_t>(&stack[at])};
    const size_t slot = slot_of(code.rules, key_of(code.offset_of(address), true));
    __builtin_prefetch(&cache_[code.contains(address) ? slot : 0]);
  }
}

const Rule& Unwinder::rule_at(const CodeRules& rules, FileOffset offset, bool is_return_address) {
  const uint64_t key = key_of(offset, is_return_address);
  Pair& pair = cache_[slot_of(&rules, key)];
  for (const CachedRule& cached : pair) {
    if (cached.rules == &rules && cached.key == key) return cached.rule;
  }
  pair = {CachedRule{&rules, key, rules.rule_at(offset, is_return_address)}, pair[0]};
  return pair[0].rule;
}

Walk Unwinder::walk(const Registers& registers, Bytes stack, FindCode find_code) {
  if (!registers.has(kProgramCounter) || !registers.has(machine_.stack_pointer)) return {};
  // Inside execve, the registers are still those of the program that has just been unmapped.
  if (stack.empty() && !find_code({registers[kProgramCounter]})) return {};
  Pass quick(*this, registers, stack, find_code, Pass::Keeps::Pointers);
  const Walk walk = quick.run();
  if (!quick.lacked_register()) return walk;
  return Pass(*this, registers, stack, find_code, Pass::Keeps::AllRegisters).run();
}

}  // namespace hotline::unwind
