#include "host/target.h"

#include <fcntl.h>
#include <regex.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "host/task_status.h"
#include "host/topology.h"

namespace hotline::host {
namespace {

bool is_running(const System& system, int32_t tid) {
  const auto state = status_field(system, std::to_string(tid), "State:");
  return state && !state->starts_with('Z') && !state->starts_with('X');
}

Task read_task(const System& system, int32_t pid, int32_t tid) {
  return {pid, tid, system.text(fmt::format("/proc/{}/task/{}/comm", pid, tid)).value_or("")};
}

int32_t process_of(const System& system, int32_t tid, std::string_view kind) {
  const auto pid =
      parse_number<int32_t>(status_field(system, std::to_string(tid), "Tgid:").value_or(""));
  if (!pid) fail("there is no {} {}", kind, tid);
  return *pid;
}

// A version 1 hierarchy that has the controller takes it away from version 2.
std::string cgroup_mount(const System& system) {
  const std::string mounts = system.text("/proc/mounts").value_or("");
  std::string unified;
  for (const std::string_view line : split_words(mounts, "\n")) {
    const std::vector<std::string_view> fields = split_words(line, " ");
    if (fields.size() < 4) continue;
    if (fields[2] == "cgroup" && fields[3].find("perf_event") != std::string_view::npos) {
      return std::string(fields[1]);
    }
    if (fields[2] == "cgroup2" && unified.empty()) unified = fields[1];
  }
  if (unified.empty()) {
    fail("no cgroups are mounted; to mount them: sudo mount -t cgroup2 none /sys/fs/cgroup");
  }
  return unified;
}

void list_cgroups(const System& system, const std::string& mount, const std::string& prefix,
                  std::vector<std::string>& names) {
  for (const std::string& entry : system.list(fmt::format("{}/{}", mount, prefix))) {
    if (!system.exists(fmt::format("{}/{}{}/cgroup.procs", mount, prefix, entry))) continue;
    names.push_back(prefix + entry);
    list_cgroups(system, mount, prefix + entry + "/", names);
  }
}

}  // namespace

std::string_view Target::cgroup_of(size_t event_index) const {
  if (cgroups.size() == 1) return cgroups[0];
  return event_index < cgroups.size() ? std::string_view(cgroups[event_index]) : "";
}

void Target::check() const {
  if (has_tasks() && all_cpus) fail_usage("-a watches every task; leave it out with -p or -t");
  if (!cgroups.empty() && has_tasks()) fail_usage("cgroups cannot be combined with -p or -t");
  if (!cgroups.empty() && !is_system_wide()) fail_usage("cgroups need -a or -C");
}

std::vector<uint32_t> target_cpus(const System& system, const Target& target) {
  std::vector<uint32_t> online = online_cpus(system);
  if (target.cpus.empty()) return online;
  for (const uint32_t cpu : target.cpus) {
    if (!std::ranges::binary_search(online, cpu)) {
      fail_usage("CPU {} is not online; these are: {}", cpu,
                 system.text("/sys/devices/system/cpu/online").value_or(""));
    }
  }
  return target.cpus;
}

std::vector<Task> tasks_of_process(const System& system, int32_t pid) {
  std::vector<Task> tasks;
  for (const int32_t tid : system.list_numbered(fmt::format("/proc/{}/task", pid))) {
    tasks.push_back(read_task(system, pid, tid));
  }
  return tasks;
}

std::vector<Task> all_tasks(const System& system) {
  std::vector<Task> tasks;
  for (const int32_t pid : system.list_numbered("/proc")) {
    for (Task& task : tasks_of_process(system, pid)) tasks.push_back(std::move(task));
  }
  return tasks;
}

std::vector<Task> target_tasks(const System& system, const Target& target) {
  std::vector<Task> tasks;
  for (const int32_t pid : target.pids) {
    for (Task& task : tasks_of_process(system, process_of(system, pid, "process"))) {
      tasks.push_back(std::move(task));
    }
  }
  for (const int32_t tid : target.tids) {
    tasks.push_back(read_task(system, process_of(system, tid, "thread"), tid));
  }
  std::ranges::sort(tasks, {}, &Task::tid);
  tasks.erase(std::ranges::unique(tasks, {}, &Task::tid).begin(), tasks.end());
  return tasks;
}

bool target_is_running(const System& system, const Target& target) {
  const auto thread_runs = [&](int32_t tid) { return is_running(system, tid); };
  // A process's first thread may end before the others.
  const auto process_runs = [&](int32_t pid) {
    return thread_runs(pid) ||
           std::ranges::any_of(system.list_numbered(fmt::format("/proc/{}/task", pid)),
                               thread_runs);
  };
  return std::ranges::any_of(target.pids, process_runs) ||
         std::ranges::any_of(target.tids, thread_runs);
}

Descriptor open_cgroup(const System& system, std::string_view name) {
  const std::string path = system.path(fmt::format("{}/{}", cgroup_mount(system), name));
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) fail_errno("cannot open the cgroup", path);
  return folder;
}

std::vector<std::string> match_cgroups(const System& system, std::string_view pattern) {
  const std::string mount = cgroup_mount(system);
  if (pattern.find_first_of("{}[]()|*+?^$") == std::string_view::npos ||
      system.exists(fmt::format("{}/{}", mount, pattern))) {
    return {std::string(pattern)};
  }
  std::vector<std::string> names{""};
  list_cgroups(system, mount, "", names);
  regex_t regex;
  if (::regcomp(&regex, std::string(pattern).c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    fail_usage("'{}' is not a regular expression", pattern);
  }
  std::erase_if(names, [&](const std::string& name) {
    return ::regexec(&regex, name.c_str(), 0, nullptr, 0) != 0;
  });
  ::regfree(&regex);
  if (names.empty()) fail("no cgroup under {} matches '{}'", mount, pattern);
  if (names[0].empty()) names[0] = "/";
  return names;
}

}  // namespace hotline::host
