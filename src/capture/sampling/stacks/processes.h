// What each process has mapped right now. Unlike process::History it keeps no past: a process is
// forgotten when its last thread ends.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <map>
#include <optional>

#include "capture/sampling/stacks/binary_pool.h"
#include "unwind/unwinder.h"

namespace hotline::capture {

struct Mapping : PlacedBinary {
  RuntimeAddress start{};
  RuntimeAddress end{};

  FileOffset offset_of(RuntimeAddress address) const { return {address.value - load_bias}; }
};

class Process {
 public:
  // Null if no code is mapped there.
  const Mapping* find(RuntimeAddress address) const;
  std::optional<unwind::CodeRange> code_at(RuntimeAddress address) const;
  bool has_code() const { return !mappings_by_end_.empty(); }
  bool has_thread(int32_t tid) const { return threads_.contains(tid); }

 private:
  friend class Processes;

  void unmap(RuntimeAddress start, RuntimeAddress end);

  std::map<RuntimeAddress, Mapping> mappings_by_end_;
  absl::flat_hash_set<int32_t> threads_;
};

class Processes {
 public:
  // In order of time.
  void apply(const TaskChange& change);

  // Null if it is unknown or has ended.
  const Process* find(int32_t pid) const;
  const Process& kernel() const { return kernel_; }

  bool close_unused_binaries() { return binaries_.close_unused(); }

 private:
  void on(const Mapped& mapped);
  void on(const Renamed& renamed);
  void on(const Forked& forked);
  void on(const Exited& exited);
  static void on(const Switched& /*switched*/) {}

  BinaryPool binaries_;
  Process kernel_;
  absl::node_hash_map<int32_t, Process> processes_;
};

}  // namespace hotline::capture
