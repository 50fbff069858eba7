// Turns a thread's registers and a copy of its stack into its frames. An Unwinder belongs to one
// thread at a time; many can share the same CodeRules. Its cache never changes a result.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/address.h"
#include "base/function_ref.h"
#include "base/pages.h"
#include "base/stack_ending.h"
#include "unwind/code_rules.h"
#include "unwind/machine.h"
#include "unwind/thread_state.h"

namespace hotline::unwind {

// One executable mapping of the process.
struct CodeRange {
  RuntimeAddress start{};
  uint64_t size = 0;
  FileOffset offset{};
  const CodeRules* rules = nullptr;  // Null for JIT code, and where the binary is missing.
  bool is_vdso = false;

  bool contains(RuntimeAddress address) const { return address - start < size; }
  FileOffset offset_of(RuntimeAddress address) const { return offset + (address - start); }
};

using FindCode = FunctionRef<std::optional<CodeRange>(RuntimeAddress)>;

struct Frame {
  RuntimeAddress address{};
  uint64_t stack_pointer = 0;
  // False for the first frame, and for the two on either side of a signal.
  bool is_return_address = false;

  bool operator==(const Frame&) const = default;
};

struct Walk {
  std::span<const Frame> frames;  // Leaf first. Valid until the Unwinder's next walk.
  StackEnding ending = StackEnding::NoRules;
  // Where on the stack the last frame's address lies; 0 if it came from a register.
  uint64_t last_return_slot = 0;
};

class Unwinder {
 public:
  explicit Unwinder(const Machine& machine);

  // `stack` is the memory from the stack pointer upwards. Without a program counter and a stack
  // pointer among the registers there are no frames.
  Walk walk(const Registers& registers, Bytes stack, FindCode find_code);

  // For walks that are far apart in time, between which the rules leave the processor's caches: it
  // starts fetching those of whatever looks like a return address into `code`.
  void prefetch(const CodeRange& code, Bytes stack) const;

  // Call this when a CodeRules that was used has been destroyed.
  void forget_rules();

 private:
  struct CachedRule {
    const CodeRules* rules;
    uint64_t key;
    Rule rule;
  };
  using Pair = std::array<CachedRule, 2>;  // The newer first. It fills a cache line.
  class Pass;

  const Rule& rule_at(const CodeRules& rules, FileOffset offset, bool is_return_address);

  const Machine& machine_;
  Column<Pair> cache_;
  std::vector<Frame> frames_;
};

}  // namespace hotline::unwind
