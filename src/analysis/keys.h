// What samples are grouped by. Some keys describe a sample as a whole, and make its Context; the
// others describe one frame, and make its Code. A field that no key asks for keeps its default, so
// two values are equal exactly when they belong in one group.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/counts/aggregate_id.h"
#include "profile/profile.h"

namespace hotline::analysis {

enum class Key : uint8_t {
  Event,
  Host,
  Comm,     // The thread's name.
  Process,  // The process id.
  Thread,   // The thread id.
  Cpu,
  Socket,
  Die,
  Core,
  Node,
  Time,  // A bucket of Grouping::time_step.
  Module,
  Function,
  SourceFile,  // This and SourceLine need a profile with source lines.
  SourceLine,

  // The rest describe a branch entry: see branches/tables.h.
  FromModule,
  ToModule,
  FromFunction,
  ToFunction,
  FromLine,
  ToLine,
  FromAddress,
  ToAddress,
  Mispredicted,
  Cycles,
  Aborted,
  InTransaction,
};

constexpr bool is_branch_key(Key key) { return key >= Key::FromModule; }

struct Grouping {
  std::vector<Key> keys;

  Time time_step = kNanosPerSecond / 10;  // Buckets begin at its multiples.

  bool has(Key key) const;
  Grouping with(Key key) const;
  bool needs_source() const { return has(Key::SourceFile) || has(Key::SourceLine); }
};

struct Context {
  Time time = 0;  // Where the bucket begins.
  // One of the threads that agree in the keys: the last, which has a process's name after exec.
  ThreadId thread = ThreadId::none();
  // Without the key Cpu, the first of the CPUs that agree in the keys about places.
  uint32_t cpu = kUnknownCpu;
  EventId event = EventId::none();

  std::optional<uint32_t> known_cpu() const {
    return cpu == kUnknownCpu ? std::nullopt : std::optional(cpu);
  }
  auto operator<=>(const Context&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Context& c) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), c.time, c.thread, c.cpu, c.event);
  }
};

struct Code {
  ModuleId module = ModuleId::none();  // Under Module or Function.
  // Under Function, and in place of a source line that is not known.
  FunctionId function = FunctionId::none();
  SourceFileId file = SourceFileId::none();
  uint32_t line = 0;

  auto operator<=>(const Code&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Code& c) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), c.module, c.function, c.file, c.line);
  }
};

// The Socket, Die, Core or Node of a CPU in the recorded machine.
AggregateId place_of(Key key, const Profile& profile, uint32_t cpu);
// "S0-D1" or "S0-D1-C2", since the ids of dies and cores repeat; nothing if it is all unknown.
std::optional<std::string> place_label(Key key, const Profile& profile, uint32_t cpu);

// Gives each sample its Context.
class Contexts {
 public:
  Contexts(const Profile& profile, const Grouping& grouping);

  Context of(size_t row) const {
    Context context;
    if (by_event_) context.event = samples_->event[row];
    if (!threads_.empty()) context.thread = threads_[samples_->thread[row]];
    if (by_cpu_) {
      context.cpu = samples_->cpu[row];
    } else if (!place_cpus_.empty() && samples_->cpu[row] < place_cpus_.size()) {
      context.cpu = place_cpus_[samples_->cpu[row]];
    }
    if (time_step_ != 0) context.time = samples_->time[row] - samples_->time[row] % time_step_;
    return context;
  }

 private:
  const Samples* samples_;
  bool by_event_;
  bool by_cpu_;
  Time time_step_;

  Table<ThreadId, ThreadId> threads_;
  std::vector<uint32_t> place_cpus_;
};

}  // namespace hotline::analysis
