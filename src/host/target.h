// What the user asked to watch (-p, -t, -a, -C, -G), and the CPUs, threads and cgroups it means.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "host/system.h"

namespace hotline::host {

struct Target {
  std::vector<int32_t> pids;
  std::vector<int32_t> tids;
  bool all_cpus = false;
  std::vector<uint32_t> cpus;
  // One for each event, "" where it has none; or a single one for all events.
  std::vector<std::string> cgroups;

  bool has_tasks() const { return !pids.empty() || !tids.empty(); }
  // Whole CPUs are watched. With -p or -t, -C instead limits where the tasks are watched.
  bool is_system_wide() const { return !has_tasks() && (all_cpus || !cpus.empty()); }
  // "" for none.
  std::string_view cgroup_of(size_t event_index) const;
  // Throws a UsageError for options that contradict each other.
  void check() const;
};

struct Task {
  int32_t pid = -1;
  int32_t tid = -1;
  std::string name;
};

// The CPUs of -C, or all that are online. An offline one in -C is a UsageError.
std::vector<uint32_t> target_cpus(const System& system, const Target& target);
// Every thread of -p and -t, each once. One that does not exist is an Error.
std::vector<Task> target_tasks(const System& system, const Target& target);
// Whether any task of -p or -t has yet to end.
bool target_is_running(const System& system, const Target& target);

// None if the process has ended.
std::vector<Task> tasks_of_process(const System& system, int32_t pid);
std::vector<Task> all_tasks(const System& system);

// For EventScope::cgroup_fd. The name is relative to where the perf_event controller is mounted.
Descriptor open_cgroup(const System& system, std::string_view name);
// The cgroups that a name or a regular expression stands for, as --for-each-cgroup takes them.
std::vector<std::string> match_cgroups(const System& system, std::string_view pattern);

}  // namespace hotline::host
