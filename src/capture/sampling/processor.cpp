#include "capture/sampling/processor.h"

#include <malloc.h>

#include <algorithm>

#include "base/error.h"
#include "host/clock.h"
#include "process/task_records.h"

namespace hotline::capture {
namespace {

using perfdata::Record;
using perfdata::RecordType;

// Names reach the sink one flush after their samples, and both within a second.
constexpr Time kFlushInterval = kNanosPerSecond / 5;
constexpr Time kTidyInterval = 5 * kNanosPerSecond;

}  // namespace

Processor::Processor(const SamplingOptions& options, std::span<const OpenEvent> events,
                     const perfdata::Attributes& attributes, SampleSink& sink)
    : options_(options),
      events_(events),
      attributes_(attributes),
      sink_(sink),
      sampled_count_(std::ranges::count(events, Channel::Samples, &OpenEvent::channel)),
      waits_([this](const Wait& wait) { on_wait(wait); }),
      dropped_(events.size()) {
  if (const unwind::Machine* machine = unwind::machine_for(kHostArchitecture)) {
    stacks_.emplace(*machine);
  }
}

void Processor::process(Batch& batch) {
  if (!batch.measured.series.empty() || !batch.measured.spans.empty()) {
    sink_.add_measured(batch.measured);
  }
  if (!batch.warning.empty()) sink_.add_warning(batch.warning);
  if (batch.horizon == 0) return;
  horizon_ = batch.horizon;
  if (stacks_) stacks_->begin_round(horizon_);

  for (const Batch::Entry& entry : early_.entries) batch.add(entry.channel, early_.record(entry));
  early_.records.clear();
  early_.entries.clear();
  std::ranges::stable_sort(batch.entries, {}, &Batch::Entry::time);
  // If the wall clock was set back, records from before that would otherwise wait for it.
  const Time latest_credible = horizon_ + kNanosPerSecond;
  for (const Batch::Entry& entry : batch.entries) {
    const Record record = batch.record(entry);
    if (entry.time > horizon_ && entry.time < latest_credible) {
      early_.add(entry.channel, record);
    } else if (record.type() == RecordType::Sample) {
      on_sample(entry.channel, record);
    } else {
      on_record(entry.channel, record);
    }
  }
  count_dropped(batch);
  if (stacks_ && sink_.allows_short_copies()) batch.stack_ends = stacks_->stack_ends();
  if (batch.ends_waits) waits_.end_all(horizon_);
  end_round();
}

void Processor::on_sample(Channel channel, Record record) {
  Sample sample{.event = attributes_.event_of_sample(record),
                .privilege = process::privilege_of(record.misc()),
                .record = record};
  const perf_event_attr& attr = attributes_[sample.event].attr;
  sample.head = perfdata::parse_sample_head(record, attr);
  sample.tail = perfdata::parse_sample_tail(sample.head, attr);
  const Process* const process = processes_.find(sample.head.pid);
  if (channel == Channel::WaitStacks) {
    if (process == nullptr || !process->has_thread(sample.head.tid)) return;
    stacks_->add_sampled(attr, sample.head, sample.tail, process,
                         waits_.coming_stack(sample.head.tid));
    return;
  }
  callchain_.clear();
  for (size_t i = 0; i < sample.tail.callchain.size(); ++i) {
    callchain_.push_back(sample.tail.callchain[i]);
  }
  if (attr.sample_stack_user != 0) {
    stacks_->add_sampled(attr, sample.head, sample.tail, process, callchain_);
  }
  sample.callchain = callchain_;
  // The kernel still works for a thread between the two halves of a context switch.
  if (sample.privilege == Privilege::User) waits_.notice_running(sample.head.tid);
  sink_.add_sample(sample, processes_);
}

void Processor::on_record(Channel channel, Record record) {
  const RecordSuffix suffix = suffix_of(record);
  if (record.type() == RecordType::Lost) {
    const auto [id, count] = record.reader().read<std::array<uint64_t, 2>>();
    lost_[channel] += count;
    if (channel == Channel::Samples) sink_.add_loss(count, suffix.time);
    return;
  }
  if (channel == Channel::WaitStacks) return;
  if (const std::optional<TaskChange> change = process::parse_task_change(record)) {
    if (const auto* switched = std::get_if<Switched>(&*change)) {
      if (options_.waiting) on_switch(*switched, suffix);
      const bool is_made_up = suffix.id == 0;
      if (!options_.switch_events || is_made_up) return;
    } else if (const auto* exited = std::get_if<Exited>(&*change)) {
      waits_.end_thread(exited->task.tid, suffix.time - 1);
      if (stacks_) stacks_->forget_thread(exited->task.tid);
    }
    processes_.apply(*change);
  }
  sink_.add_record(record);
}

void Processor::on_switch(const Switched& switched, const RecordSuffix& suffix) {
  if (!switched.out) return waits_.switch_in(suffix.task.tid, suffix.time);
  // Kernel threads and the idle task have no code, and a thread that has ended never returns.
  const Process* const process = processes_.find(suffix.task.pid);
  if (process != nullptr && process->has_code() && process->has_thread(suffix.task.tid)) {
    waits_.switch_out(suffix.task, suffix.cpu, suffix.time, switched.preempted);
  }
}

void Processor::on_wait(const Wait& wait) {
  sink_.add_sample({.event = sampled_count_,
                    .head = {.ip = wait.callchain.empty() ? 0 : wait.callchain[1],
                             .pid = wait.task.pid,
                             .tid = wait.task.tid,
                             .time = wait.end,
                             .cpu = wait.cpu,
                             .period = wait.length},
                    .callchain = wait.callchain},
                   processes_);
}

void Processor::count_dropped(const Batch& batch) {
  if (batch.overload.shortened_stacks + batch.overload.dropped_stacks > 0) {
    sink_.add_overload(batch.overload);
  }
  for (const auto& [event, count] : batch.dropped) {
    dropped_[event] += count;
    if (event < sampled_count_) sink_.add_loss(count, horizon_);
  }
}

void Processor::end_round() {
  if (stacks_) {
    waits_.look_at_sleepers([&](TaskIds task, Callchain& chain) {
      if (const Process* process = processes_.find(task.pid)) {
        stacks_->add_sleeping(task, *process, chain);
      }
      return host::now(options_.clock);
    });
  }
  if (horizon_ - flushed_at_ < kFlushInterval) return;
  flushed_at_ = horizon_;
  waits_.report_long_waits(horizon_);
  sink_.flush(processes_);
  if (horizon_ - tidied_at_ < kTidyInterval) return;
  tidied_at_ = horizon_;
  const bool has_closed = processes_.close_unused_binaries();
  if (stacks_) stacks_->tidy(has_closed);
  ::malloc_trim(0);  // Else the heap stays as large as the longest backlog made it.
}

void Processor::finish() {
  waits_.end_all(horizon_);
  // A ring reports a loss only with its next record, so the events' own counts are the full ones.
  std::vector<uint64_t> lost(sampled_count_);
  for (size_t index = 0; index < events_.size(); ++index) {
    const OpenEvent& event = events_[index];
    const std::optional<uint64_t> counted = event.lost();
    const uint64_t total = counted.value_or(lost_[event.channel]) + dropped_[index];
    if (index < sampled_count_) {
      lost[index] = counted ? total : 0;
    } else if (total > 0 && event.channel != Channel::WaitStacks) {
      sink_.add_warning(fmt::format("{} {} were lost, because the recorder could not keep up",
                                    total, event.spec.name));
    }
  }
  sink_.finish(lost, horizon_);
}

}  // namespace hotline::capture
