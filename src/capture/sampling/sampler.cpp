#include "capture/sampling/sampler.h"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "capture/sampling/draining/intake.h"
#include "capture/sampling/processor.h"
#include "capture/sampling/setup/prehistory.h"
#include "host/clock.h"
#include "host/permissions.h"

namespace hotline::capture {
namespace {

constexpr int kDrainingPriority = -10;  // A nice value, which on Linux is one thread's.
// The kernel takes a record's time a moment before the record appears in the ring.
constexpr Time kSlack = kNanosPerSecond / 1000;

bool samples_kernel(const PlannedEvent& event) {
  return event.channel == Channel::Samples && event.spec.attr.exclude_kernel == 0;
}

perfdata::Attribute attribute_of(const OpenEvent& event) {
  perfdata::Attribute attribute;
  attribute.attr = event.spec.attr;
  attribute.ids = event.ids();
  attribute.name = event.spec.name;
  return attribute;
}

// Named as perf names its own. It borrows the ids of the switches that it is made from.
perfdata::Attribute waiting_attribute(const OpenEvent& switches) {
  perfdata::Attribute attribute = attribute_of(switches);
  attribute.name = "offcpu-time";
  attribute.attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
  attribute.attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
  attribute.attr.context_switch = 0;
  return attribute;
}

}  // namespace

Sampler::Sampler(const host::System& system, SamplingOptions options,
                 std::optional<host::Task> workload, FunctionRef<void()> expect_kernel)
    : system_(system), options_(std::move(options)) {
  const host::Target& target = options_.target;
  if (!target.has_tasks() && !target.is_system_wide()) workload_ = std::move(workload);
  Plan plan = make_plan(system_, options_, workload_.has_value());
  if (std::ranges::any_of(plan.events, samples_kernel) &&
      host::Permissions::read(system_).allows(host::Privilege::Kernel)) {
    expect_kernel();
  }

  std::vector<int32_t> tids;
  for (const host::Task& task : host::target_tasks(system, target)) tids.push_back(task.tid);
  if (tids.empty()) tids.push_back(workload_ ? workload_->tid : -1);
  events_ = open_events(system_, target, tids, plan);
  remarks_ = std::move(plan.remarks);
  for (const OpenEvent& event : events_) {
    attributes_.add(attribute_of(event));
    // A member's counters are in the branch records of its leader.
    attributes_[event.spec.leader.value_or(attributes_.size() - 1)].attr.branch_sample_type |=
        event.spec.attr.branch_sample_type & perfdata::kBranchCounters;
  }
  rings_.emplace(events_, plan.rings, options_.ring_bytes.has_value());
}

Sampler::~Sampler() { stop(); }

SampledEvents Sampler::events() const {
  using notes::EventRole;
  SampledEvents sampled;
  for (const OpenEvent& event : events_) {
    const auto index = static_cast<uint32_t>(sampled.attributes.size());
    if (event.channel == Channel::Switches && options_.waiting) {
      sampled.attributes.push_back(waiting_attribute(event));
      sampled.roles.push_back(EventRole::Waiting);
    }
    if (event.channel != Channel::Samples) continue;
    sampled.attributes.push_back(attribute_of(event));
    sampled.roles.push_back(event.stacks == StackSource::Unwound ? EventRole::Unwound
                                                                 : EventRole::Plain);
    const std::string& group = event.spec.group_name;
    if (event.spec.leader == index) {
      sampled.groups.push_back({group.empty() ? "{anon_group}" : group, index, 0});
    }
    if (event.spec.leader) ++sampled.groups.back().size;
  }
  std::erase_if(sampled.groups, [](const perfdata::EventGroup& group) { return group.size < 2; });
  return sampled;
}

// Those of a workload or of -p and -t, as far as they still exist.
std::vector<host::Task> Sampler::watched_tasks() const try {
  return workload_ ? tasks_of_process(system_, workload_->pid)
                   : target_tasks(system_, options_.target);
} catch (const Error&) {
  return {};
}

Batch Sampler::find_prehistory() const {
  Batch batch;
  if (std::ranges::any_of(events_, samples_kernel)) add_kernel_mappings(system_, batch);
  if (workload_) {
    add_task_name(*workload_, batch);
  } else {
    add_running_tasks(system_, options_.target.has_tasks() ? watched_tasks() : all_tasks(system_),
                      options_.data_addresses, batch);
  }
  batch.horizon = 1;
  return batch;
}

void Sampler::start(SampleSink& sink, std::span<const std::unique_ptr<SeriesSource>> sources) {
  processor_ = std::make_unique<Processor>(options_, events_, attributes_, sink);
  backlog_.add(find_prehistory());
  processing_ = std::jthread([this] {
    try {
      while (std::optional<Batch> batch = backlog_.take()) {
        processor_->process(*batch);
        backlog_.give_back(std::move(*batch));
      }
    } catch (...) {
      failure_ = std::current_exception();
      has_failed_ = true;
    }
  });
  for (const std::unique_ptr<SeriesSource>& source : sources) {
    polling_.emplace_back(
        [this, &source](const std::stop_token& stop) { poll_source(*source, stop); });
  }
  // Draining takes little time, but cannot wait. Where this is refused, the rings must do.
  priority_before_ = ::getpriority(PRIO_PROCESS, 0);
  ::setpriority(PRIO_PROCESS, 0, std::min(*priority_before_, kDrainingPriority));
  if (!workload_ && options_.starts_enabled) set_enabled(true);
}

void Sampler::poll_source(SeriesSource& source, const std::stop_token& stop) {
  const std::chrono::nanoseconds interval(source.interval());
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  try {
    backlog_.add({.measured = source.poll(host::now(options_.clock), false)});
    auto next = std::chrono::steady_clock::now();
    for (bool is_last = false; !is_last;) {
      next = std::max(next + interval, std::chrono::steady_clock::now());
      never.wait_until(lock, stop, next, [] { return false; });
      is_last = stop.stop_requested();
      backlog_.add({.measured = source.poll(host::now(options_.clock), is_last)});
    }
  } catch (const Error& error) {
    backlog_.add({.warning = error.what()});
  }
}

Batch Sampler::drain(Time slack) {
  Batch batch = backlog_.blank();
  batch.horizon = host::now(options_.clock) - slack;
  batch.records.reserve(last_batch_size_ * 2);
  const Pressure pressure = pressure_of(backlog_.bytes());
  rings_->drain([&](Channel channel, perfdata::Record record) {
    take_record(attributes_, pressure, channel, record, batch);
  });
  last_batch_size_ = batch.records.size();
  return batch;
}

void Sampler::pump(std::span<pollfd> others, int milliseconds) {
  rings_->wait(others, milliseconds);
  if (has_failed_) std::rethrow_exception(failure_);
  backlog_.add(drain(kSlack));
}

bool Sampler::joins_stacks() const { return processor_->joins_often(); }

bool Sampler::set_enabled(bool enabled, std::string_view name) {
  bool is_found = false;
  for (const OpenEvent& event : events_) {
    if (event.channel == Channel::Tasks || (!name.empty() && event.spec.name != name)) continue;
    event.set_enabled(enabled);
    is_found = true;
  }
  if (!name.empty() || !options_.waiting) return is_found;

  // No switch will tell of the waits that are under way.
  Batch batch = drain(0);
  batch.ends_waits = !enabled;
  if (enabled) {
    add_sleeping_tasks(system_, watched_tasks(), batch.horizon, batch);
  }
  backlog_.add(std::move(batch));
  return is_found;
}

void Sampler::stop() {
  for (const OpenEvent& event : events_) event.set_enabled(false);
  if (priority_before_) ::setpriority(PRIO_PROCESS, 0, *priority_before_);
  polling_.clear();
  backlog_.close();
  if (processing_.joinable()) processing_.join();
}

void Sampler::finish() {
  for (const OpenEvent& event : events_) event.set_enabled(false);
  backlog_.add(drain(0));
  stop();
  if (failure_) std::rethrow_exception(failure_);
  processor_->finish();
}

}  // namespace hotline::capture
