#include "cli/stat/live_counting.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <tuple>

#include "analysis/counts/repeats.h"
#include "capture/counting/count_writer.h"
#include "cli/stat/count_view.h"
#include "cli/stat/stat_output.h"
#include "host/permissions.h"
#include "host/topology.h"

namespace hotline::cli {
namespace {

std::string subject_of(const StatOptions& options) {
  const host::Target& target = options.scope.target;
  if (!target.pids.empty()) return fmt::format("process id '{}'", fmt::join(target.pids, ","));
  if (!target.tids.empty()) return fmt::format("thread id '{}'", fmt::join(target.tids, ","));
  if (!target.cpus.empty()) return fmt::format("'CPU(s) {}'", host::format_cpu_list(target.cpus));
  if (target.all_cpus) return "'system wide'";
  return fmt::format("'{}'", fmt::join(options.run.command, " "));
}

void describe_counters(const events::CounterSet& set) {
  for (const events::Counter& counter : set.counters) {
    const perf_event_attr& attr = counter.event.attr;
    std::vector<uint32_t> cpus;
    for (const events::Site& site : set.sites_of(counter)) {
      if (site.cpu >= 0) cpus.push_back(site.cpu);
    }
    tell_user(fmt::format(
        "{}: type={} config={:#x} config1={:#x} config2={:#x} cpus={} leader={}",
        counter.event.name, attr.type, attr.config, attr.config1, attr.config2,
        cpus.empty() ? "any" : host::format_cpu_list(cpus),
        counter.event.leader ? set.counters[*counter.event.leader].event.name : "none"));
  }
}

class LiveCounting {
 public:
  LiveCounting(StatOptions& options, const std::optional<std::string>& recording_path)
      : options_(options) {
    plan(recording_path.has_value());
    output_.emplace(options);
    if (recording_path) {
      writer_.emplace(system_, *recording_path, set_,
                      capture::CountSettings{options.counts.aggregation, options.counts.scale,
                                             options.run.interval});
    }
    options.run.descriptor_limit = host::raise_descriptor_limit();
  }

  int run() {
    int status = 0;
    for (uint64_t done = 0; options_.repeats == 0 || done < options_.repeats; ++done) {
      const capture::RunResult result = run_once();
      if (status == 0) status = result.exit_status();
      // A run that was cut short would spoil the mean of the others.
      if (result.interrupted && done > 0) break;
      if (options_.repeats > 1) {
        repeats_.add(view().counts.sum(result.totals));
      } else {
        show_totals(result);
      }
      if (result.interrupted) break;
    }
    if (options_.repeats > 1 && !options_.quiet) {
      view().write_totals(repeats_.mean(), {.subject = subject_of(options_), .repeats = &repeats_},
                          output_->text());
      output_->text().flush();
    }
    output_->explain_gaps(set_);
    return hook_failed_ && status == 0 ? 1 : status;
  }

 private:
  void plan(bool records) {
    const events::AggregationMode mode = options_.counts.aggregation.mode;
    std::vector<CpuPlace> places;
    if (records || options_.request.has_metrics() ||
        (mode != events::AggregationMode::Global && mode != events::AggregationMode::Thread)) {
      places = host::read_topology(system_);
    }
    if (records || mode == events::AggregationMode::Cache) host::read_caches(system_, places);
    const bool system_wide = options_.scope.target.is_system_wide() && !options_.scope.each_thread;
    choice_ =
        events::choose_events(system_, options_.request,
                              {.places = places,
                               .system_wide = system_wide,
                               .core_wide = system_wide && mode != events::AggregationMode::Cpu});
    set_ = capture::plan_counters(system_, choice_.events, options_.scope, std::move(places));
    if (options_.verbose) describe_counters(set_);
    // It refuses events without any metric, which is better learnt before the run than after.
    if (options_.style.metric_only) std::ignore = CountView(set_, choice_.metrics, options_);
  }

  // Names and gaps are settled only once the counters have been opened.
  const CountView& view() {
    return view_ ? *view_ : view_.emplace(set_, choice_.metrics, options_);
  }

  // Returns its exit status.
  int run_hook(const std::string& command) const {
    if (command.empty()) return 0;
    const std::vector<std::string> words{"/bin/sh", "-c", command};
    host::Workload shell(words, options_.run.descriptor_limit);
    shell.release();
    return shell.wait().status;
  }

  capture::RunResult run_once() {
    if (const int status = run_hook(options_.before_each_run))
      fail("the command of --pre ended with status {}", status);
    if (options_.sync) ::sync();
    const capture::RunListener listener{
        .interval = [this](const events::Round& totals) { show_interval(totals); },
        .warn = [](const std::string& message) { tell_user(message); }};
    capture::RunResult result =
        capture::count_once(system_, options_.scope, set_, options_.run, signals_, listener);
    tell_of_death(result);
    if (writer_) {
      if (options_.run.interval.count() == 0) writer_->add_round(result.totals);
      writer_->finish();
    }
    if (const int status = run_hook(options_.after_each_run)) {
      tell_user(fmt::format("the command of --post ended with status {}", status));
      hook_failed_ = true;
    }
    return result;
  }

  // The shell cannot say it, since the command is our child.
  void tell_of_death(const capture::RunResult& result) const {
    if (!result.workload || result.workload->signal == 0) return;
    if (result.interrupted || result.exit_status() == 0) return;
    output_->tell(fmt::format("{} was ended by signal {}: {}", options_.run.command[0],
                              result.workload->signal, ::strsignal(result.workload->signal)));
  }

  void show_interval(const events::Round& totals) {
    if (writer_) writer_->add_round(totals);
    if (options_.quiet) return;
    if (intervals_ == 0) output_->explain_gaps(set_);
    view().write_interval(totals.since(earlier_, set_), intervals_++, output_->text());
    output_->text().flush();
    earlier_ = totals;
  }

  void show_totals(const capture::RunResult& result) {
    const bool has_intervals = options_.run.interval.count() > 0;
    if (options_.quiet || (has_intervals && !options_.summary)) return;
    view().write_totals(
        view().counts.sum(result.totals),
        {.subject = subject_of(options_),
         .workload = options_.scope.follows_workload() ? result.workload : std::nullopt,
         .after_intervals = has_intervals},
        output_->text());
    output_->text().flush();
  }

  StatOptions& options_;
  const host::System system_;
  const host::StopSignals signals_;
  events::EventChoice choice_;
  events::CounterSet set_;
  std::optional<StatOutput> output_;
  std::optional<capture::CountWriter> writer_;
  std::optional<CountView> view_;
  analysis::Repeats repeats_;
  events::Round earlier_;
  size_t intervals_ = 0;
  bool hook_failed_ = false;
};

}  // namespace

int count_live(StatOptions& options, const std::optional<std::string>& recording_path) {
  return LiveCounting(options, recording_path).run();
}

}  // namespace hotline::cli
