// The command that is measured. It is forked at once but held, so that events can be opened on it,
// and is never left behind: destroying a Workload ends a process that still runs.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/file.h"

namespace hotline::host {

struct WorkloadExit {
  int status = 0;  // As a shell gives it: the exit status, or 128 + N for signal N.
  int signal = 0;  // 0 if it exited by itself.
  uint64_t user_nanos = 0;
  uint64_t system_nanos = 0;
};

class Workload {
 public:
  // The command runs with no signal blocked. Pass what raise_descriptor_limit() returned, if that
  // was called, so that the command gets the limit that the user had.
  explicit Workload(std::span<const std::string> command,
                    std::optional<uint64_t> descriptor_limit = std::nullopt);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload();

  int32_t pid() const { return pid_; }
  // Lets it run. Returns once it has been executed, or throws an Error that says why it was not.
  void release();
  // For poll(): readable once it has ended.
  int exit_descriptor() const { return process_.get(); }
  void send(int signal) const;
  // Waits for its end. Later calls give the same answer.
  const WorkloadExit& wait();

 private:
  std::string name_;
  int32_t pid_ = -1;
  Descriptor channel_;  // One byte out releases it; an errno comes back if it cannot be executed.
  Descriptor process_;
  std::optional<WorkloadExit> exit_;
};

}  // namespace hotline::host
