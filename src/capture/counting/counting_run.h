// One run of counting: starts the workload, keeps time, obeys --control and reads the counters.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "capture/counting/counter_plan.h"
#include "events/counters.h"
#include "host/control.h"
#include "host/stop_signals.h"
#include "host/workload.h"

namespace hotline::capture {

struct RunOptions {
  using Millis = std::chrono::milliseconds;

  std::span<const std::string> command;      // May be empty.
  std::optional<uint64_t> descriptor_limit;  // For the command.
  bool inherit = true;
  Millis delay{};  // Negative: until --control enables the counters.
  Millis interval{};
  uint64_t interval_count = 0;
  Millis timeout{};
  host::Control* control = nullptr;
};

struct RunListener {
  // The running totals, at the end of each interval and of the last, shorter one.
  std::function<void(const events::Round&)> interval;
  std::function<void(const std::string&)> warn;
};

struct RunResult {
  events::Round totals;
  std::optional<host::WorkloadExit> workload;
  bool ended_workload = false;  // A limit of time or intervals, or "stop", made us end it.
  bool interrupted = false;     // By a signal to this process.

  int exit_status() const;
};

// Marks in `set` what could not be opened.
RunResult count_once(const host::System& system, const CountingScope& scope,
                     events::CounterSet& set, const RunOptions& options,
                     const host::StopSignals& signals, const RunListener& listener);

}  // namespace hotline::capture
