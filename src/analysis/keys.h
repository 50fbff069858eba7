// What samples are grouped by. Some keys describe a sample as a whole, and make its Context; the
// others describe one frame, and make its Code. A field that no key asks for keeps its default, so
// two values are equal exactly when they belong in one group.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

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
  // Buckets begin at whole steps from the origin, which must not lie after any sample.
  Time time_step = kNanosPerSecond / 10;
  Time time_origin = 0;

  bool has(Key key) const;
  bool needs_source() const { return has(Key::SourceFile) || has(Key::SourceLine); }
};

struct Context {
  Time time = 0;  // Where the bucket begins.
  // One of the threads that agree in the keys: the last, which has a process's name after exec.
  ThreadId thread = ThreadId::none();
  uint32_t cpu = kUnknownCpu;  // Under Socket alone, the first CPU of the socket.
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

std::optional<int32_t> socket_of(const Profile& profile, uint32_t cpu);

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
    } else if (!socket_cpus_.empty() && samples_->cpu[row] < socket_cpus_.size()) {
      context.cpu = socket_cpus_[samples_->cpu[row]];
    }
    if (time_step_ != 0) {
      context.time = samples_->time[row] - (samples_->time[row] - time_origin_) % time_step_;
    }
    return context;
  }

 private:
  const Samples* samples_;
  bool by_event_;
  bool by_cpu_;
  Time time_step_;
  Time time_origin_;
  Table<ThreadId, ThreadId> threads_;
  std::vector<uint32_t> socket_cpus_;
};

}  // namespace hotline::analysis
