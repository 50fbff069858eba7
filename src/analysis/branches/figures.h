// What branch records say about code. Between the target of one entry and the source of the next
// newer one the processor ran straight through: that is a path, and the newer entry's cycle count
// is its time. All figures are integer sums, so their order never shows in a result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/address.h"
#include "disasm/loops.h"
#include "profile/samples.h"

namespace hotline::analysis {

enum class BranchDetail : uint8_t {
  None,    // No branch records: show neither IPC nor cycles.
  Cycles,  // Only some kinds of branch were recorded: there are no paths, and so no IPC.
  Paths,
};

inline std::optional<double> ratio(uint64_t part, uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

// The cycle counts of some entries. A count of zero is unknown, and takes no part.
struct CycleCounts {
  static constexpr uint16_t kSaturated = UINT16_MAX;

  uint64_t runs = 0;
  uint64_t total = 0;
  uint16_t least = kSaturated;  // This and `most` mean nothing without runs.
  uint16_t most = 0;
  uint64_t squares = 0;

  void add(uint16_t cycles) {
    if (cycles != 0) *this += {1, cycles, cycles, cycles, uint64_t{cycles} * cycles};
  }
  CycleCounts& operator+=(const CycleCounts& other) {
    runs += other.runs;
    total += other.total;
    squares += other.squares;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    return *this;
  }
  std::optional<double> mean() const { return ratio(total, runs); }
  // The hardware's counter stopped, so the true mean is higher.
  bool is_lower_bound() const { return most == kSaturated; }
};

// Instructions against cycles, over some paths.
struct Pace {
  uint64_t instructions = 0;
  uint64_t cycles = 0;
  bool is_upper_bound = false;  // A cycle count was saturated, so the true IPC is lower.

  Pace& operator+=(const Pace& other) {
    instructions += other.instructions;
    cycles += other.cycles;
    is_upper_bound |= other.is_upper_bound;
    return *this;
  }
  std::optional<double> ipc() const {
    return instructions == 0 ? std::nullopt : ratio(instructions, cycles);
  }
};

// Entries of taken branches.
struct TakenCounts {
  uint64_t entries = 0;
  uint64_t judged = 0;  // Those that say whether they were predicted.
  uint64_t mispredicted = 0;
  CycleCounts cycles;

  void add(const Branch& entry) {
    ++entries;
    judged += entry.predicted || entry.mispredicted ? 1 : 0;
    mispredicted += entry.mispredicted ? 1 : 0;
    cycles.add(entry.cycles);
  }
  TakenCounts& operator+=(const TakenCounts& other) {
    entries += other.entries;
    judged += other.judged;
    mispredicted += other.mispredicted;
    cycles += other.cycles;
    return *this;
  }
  std::optional<double> mispredicted_rate() const { return ratio(mispredicted, judged); }
};

struct CodePath {
  ElfAddress start{};
  ElfAddress end{};  // Of its last instruction.
  LocationId start_location{};
  LocationId end_location{};
  // Within the function where it ends. It may have begun in the one before.
  disasm::Stretch covers;
  uint32_t instructions = 0;  // From start to end, both included; 0 if the code cannot be read.
  uint64_t executions = 0;    // Unlike cycles.runs, this counts those of unknown time too.
  CycleCounts cycles;

  Pace pace() const { return {instructions * cycles.runs, cycles.total, cycles.is_lower_bound()}; }
};

struct BranchDestination {
  LocationId to{};
  uint64_t entries = 0;
};

// An instruction that entries name as their source: a branch, or where an interrupt struck.
struct BranchSite {
  uint32_t instruction = 0;
  TakenCounts taken;            // With or without a path, but for those whose path was dropped.
  uint64_t taken_in_paths = 0;  // The paths that end with this branch taken.
  std::vector<BranchDestination> destinations;  // The most frequent first.
};

struct LoopCounts {
  uint64_t iterations = 0;  // How often paths ran its head.
  uint64_t exits = 0;       // How often they left it, which they do once for each entry.
  // Iterations that lie whole within one branch stack, and their cycles, callees included.
  uint64_t timed_iterations = 0;
  uint64_t cycles = 0;
  bool is_lower_bound = false;

  LoopCounts& operator+=(const LoopCounts& other) {
    iterations += other.iterations;
    exits += other.exits;
    timed_iterations += other.timed_iterations;
    cycles += other.cycles;
    is_lower_bound |= other.is_lower_bound;
    return *this;
  }
  std::optional<double> iterations_per_entry() const {
    return iterations == 0 ? std::nullopt : ratio(iterations, exits);
  }
  std::optional<double> cycles_per_iteration() const { return ratio(cycles, timed_iterations); }
};

// Instructions are numbered as they lie in the function.
struct FunctionFlow {
  uint32_t instructions = 0;      // 0 if its code cannot be read; it then has no sites.
  uint32_t covered = 0;           // Those that some path covers.
  std::vector<CodePath> paths;    // In order of start, then end.
  std::vector<BranchSite> sites;  // In order.
  std::vector<LoopCounts> loops;  // If asked for: one for each that find_loops() gives.
  Pace pace;
  uint64_t dropped_paths = 0;  // Entries whose path cannot have run.

  // From 0 to 1.
  std::optional<double> coverage() const { return ratio(covered, instructions); }
};

}  // namespace hotline::analysis
