// What happened to processes between the samples, as `script --show-*-events` prints it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "base/address.h"
#include "base/build_id.h"
#include "profile/code.h"
#include "profile/ids.h"

namespace hotline {

struct TaskIds {
  int32_t pid = -1;
  int32_t tid = -1;
};

struct Mapped {
  TaskIds task;
  RuntimeAddress start{};
  uint64_t size = 0;
  FileOffset offset{};
  std::string path;
  Privilege privilege = Privilege::User;
  bool is_code = true;
  // The rest is known only from the second form of the record.
  bool is_extended = false;
  uint32_t protection = 0;  // PROT_*
  uint32_t flags = 0;       // MAP_*
  std::optional<Inode> inode;
  BuildId build_id;
};

struct Renamed {
  TaskIds task;
  std::string name;
  bool by_exec = false;
};

struct Forked {
  TaskIds task;
  TaskIds parent;
  // False for a task that ran before the recording began: its mappings follow on their own.
  bool inherits_mappings = true;
};

struct Exited {
  TaskIds task;
  TaskIds parent;
};

struct Switched {
  bool out = false;
  bool preempted = false;
  std::optional<TaskIds> other;  // In a CPU-wide recording: the next task, or the previous one.
};

using TaskChange = std::variant<Mapped, Renamed, Forked, Exited, Switched>;

struct TaskEvent {
  Time time = 0;
  ThreadId thread{};
  uint32_t cpu = kUnknownCpu;
  EventId event{};
  // How many samples precede it in the recording, which orders it among those of the same time.
  uint64_t samples_before = 0;
  TaskChange change;
};

}  // namespace hotline
