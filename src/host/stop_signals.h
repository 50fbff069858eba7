// Turns Ctrl-C, SIGTERM and SIGHUP into a readable descriptor, so that a capture can finish its
// output. Make it before any thread: threads inherit the blocking of these signals.
#pragma once

#include <csignal>
#include <optional>

#include "base/file.h"

namespace hotline::host {

struct StopSignal {
  int number = 0;
  // The terminal sent it to the whole foreground group, so a workload has had it too.
  bool from_terminal = false;
};

class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  // For poll().
  int descriptor() const { return signals_.get(); }
  // Never waits.
  std::optional<StopSignal> take() const;

 private:
  sigset_t mask_before_{};
  Descriptor signals_;
};

}  // namespace hotline::host
