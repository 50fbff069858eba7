#include "capture/counting/counting_run.h"

#include <poll.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "capture/counting/open_counters.h"
#include "host/clock.h"

namespace hotline::capture {
namespace {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using std::chrono::nanoseconds;

constexpr Instant kNever = Instant::max();
// Nothing tells of the end of a thread that is not our child, so we look.
constexpr std::chrono::milliseconds kTargetCheck(25);

uint64_t nanos_between(Instant from, Instant to) { return nanoseconds(to - from).count(); }

// The kernel accepts a group that needs every counter, even while its watchdog holds one.
void explain_starved_groups(const host::System& system, const events::Round& totals,
                            events::CounterSet& set) {
  for (events::Counter& counter : set.counters) {
    // A task may simply never have run on that kind of core.
    if (!counter.event.leader || (counter.event.cpus && !set.tasks.empty())) continue;
    const auto counts = std::span(totals.counts).subspan(counter.first_site, counter.site_count);
    if (std::ranges::none_of(counts, &events::Count::enabled) ||
        std::ranges::any_of(counts, &events::Count::running))
      continue;
    counter.problem = "their group never got its counters; split it";
    if (system.number("/proc/sys/kernel/nmi_watchdog") == 1) {
      counter.problem += ", or free one more: sudo sysctl kernel.nmi_watchdog=0";
    }
  }
}

class Run {
 public:
  Run(const host::System& system, const CountingScope& scope, events::CounterSet& set,
      const RunOptions& options, const host::StopSignals& signals, const RunListener& listener)
      : system_(system),
        scope_(scope),
        set_(set),
        options_(options),
        signals_(signals),
        listener_(listener) {}

  RunResult run() {
    start();
    while (step()) continue;
    finish();
    return std::move(result_);
  }

 private:
  void start() {
    if (!options_.command.empty()) workload_.emplace(options_.command, options_.descriptor_limit);
    if (scope_.follows_workload())
      set_.tasks[0] = {workload_->pid(), workload_->pid(), options_.command[0]};
    const bool at_once = options_.delay.count() == 0;
    counters_.emplace(system_, set_,
                      OpenOptions{.inherit = options_.inherit,
                                  .start_at_exec = at_once && scope_.follows_workload(),
                                  .switched_singly = options_.control != nullptr});
    result_.totals.counts.resize(set_.sites.size());
    if (at_once) counters_->start();
    const Instant now = Clock::now();
    began_ = now + std::max(options_.delay, RunOptions::Millis());
    result_.totals.origin = nanos_between({}, began_);
    if (at_once) on_since_ = now;
    if (options_.delay.count() > 0) delay_ends_ = began_;
    if (options_.interval.count() > 0) next_interval_ = began_ + options_.interval;
    if (options_.timeout.count() > 0) deadline_ = began_ + options_.timeout;
    if (!workload_ && scope_.target.has_tasks()) next_check_ = now + kTargetCheck;
    if (workload_) workload_->release();
  }

  // Waits for one thing to happen. False when counting is over.
  bool step() {
    const bool ended = wait_until(std::min({delay_ends_, next_interval_, deadline_, next_check_}));
    if (ended || !obey_signals() || !obey_control()) return false;
    const Instant now = Clock::now();
    if (now >= delay_ends_) {
      switch_to(true, "");
      delay_ends_ = kNever;
    }
    if (now >= deadline_) return false;
    if (now >= next_check_) {
      if (!host::target_is_running(system_, scope_.target)) return false;
      next_check_ = now + kTargetCheck;
    }
    if (now < next_interval_) return true;
    if (++intervals_ == options_.interval_count) return false;
    read_totals();
    listener_.interval(result_.totals);
    // Intervals keep to their grid; those that a stall has swallowed are not made up for.
    next_interval_ += options_.interval * (1 + (Clock::now() - next_interval_) / options_.interval);
    return true;
  }

  // True if the workload has ended.
  bool wait_until(Instant limit) {
    std::array<pollfd, 3> watched{{
        {workload_ ? workload_->exit_descriptor() : -1, POLLIN, 0},
        {signals_.descriptor(), POLLIN, 0},
        {options_.control != nullptr ? options_.control->descriptor() : -1, POLLIN, 0},
    }};
    host::wait_until(nanos_between({}, limit), watched);
    signalled_ = watched[1].revents != 0;
    if (watched[0].revents != 0) result_.workload = workload_->wait();
    return result_.workload.has_value();
  }

  // A workload decides for itself what a signal means, and is counted until it ends.
  bool obey_signals() {
    const auto signal = signalled_ ? signals_.take() : std::nullopt;
    if (!signal) return true;
    result_.interrupted = true;
    if (workload_ && !signal->from_terminal) workload_->send(signal->number);
    return workload_.has_value();
  }

  bool obey_control() {
    using enum host::ControlCommand::Kind;
    if (options_.control == nullptr) return true;
    while (const auto command = options_.control->next()) {
      if (command->kind == Enable || command->kind == Disable) {
        switch_to(command->kind == Enable, command->argument);
      } else if (command->kind == Unknown) {
        listener_.warn(fmt::format("--control: unknown command '{}'", command->argument));
      }
      options_.control->acknowledge();
      if (command->kind == Stop) return false;
    }
    return true;
  }

  void switch_to(bool on, const std::string& name) {
    if (!counters_->switch_to(on, name)) {
      listener_.warn(fmt::format("--control: no event is named '{}'", name));
    } else if (on && !on_since_) {
      on_since_ = Clock::now();
    } else if (!on && on_since_ && name.empty()) {
      time_on_ += nanos_between(*std::exchange(on_since_, std::nullopt), Clock::now());
    }
  }

  void read_totals() {
    events::Round& totals = result_.totals;
    const Instant now = Clock::now();
    counters_->read(totals.counts);
    totals.time = nanos_between(std::min(began_, now), now);
    totals.duration = time_on_ + (on_since_ ? nanos_between(*on_since_, now) : 0);
    for (const events::Counter& counter : set_.counters) {
      if (const auto value = tool_value(counter.event.tool)) {
        totals.counts[counter.first_site] = {*value, totals.duration, totals.duration};
      }
    }
  }

  std::optional<uint64_t> tool_value(events::Tool tool) const {
    if (tool == events::Tool::DurationTime) return result_.totals.duration;
    // A workload's times are known only for the whole of its life.
    if (tool == events::Tool::None || !result_.workload || options_.interval.count() > 0 ||
        options_.delay.count() != 0 || options_.control != nullptr) {
      return std::nullopt;
    }
    return tool == events::Tool::UserTime ? result_.workload->user_nanos
                                          : result_.workload->system_nanos;
  }

  void finish() {
    read_totals();
    if (options_.interval.count() > 0) listener_.interval(result_.totals);
    if (workload_ && !result_.workload) {
      result_.ended_workload = true;
      workload_->send(SIGTERM);
      while (!wait_until(kNever)) {
        obey_signals();
        obey_control();
      }
    }
    explain_starved_groups(system_, result_.totals, set_);
    // Ctrl-C may have ended the workload before we saw it.
    if (signals_.take()) result_.interrupted = true;
  }

  const host::System& system_;
  const CountingScope& scope_;
  events::CounterSet& set_;
  const RunOptions& options_;
  const host::StopSignals& signals_;
  const RunListener& listener_;

  std::optional<host::Workload> workload_;
  std::optional<OpenCounters> counters_;
  RunResult result_;
  Instant began_;
  Instant delay_ends_ = kNever;
  Instant next_interval_ = kNever;
  Instant deadline_ = kNever;
  Instant next_check_ = kNever;
  std::optional<Instant> on_since_;
  uint64_t time_on_ = 0;  // Before on_since_.
  uint64_t intervals_ = 0;
  bool signalled_ = false;
};

}  // namespace

int RunResult::exit_status() const {
  return !workload || (ended_workload && workload->signal == SIGTERM) ? 0 : workload->status;
}

RunResult count_once(const host::System& system, const CountingScope& scope,
                     events::CounterSet& set, const RunOptions& options,
                     const host::StopSignals& signals, const RunListener& listener) {
  return Run(system, scope, set, options, signals, listener).run();
}

}  // namespace hotline::capture
