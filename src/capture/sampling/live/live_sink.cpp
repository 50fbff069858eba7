#include "capture/sampling/live/live_sink.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/clock.h"
#include "notes/cut_mark.h"
#include "notes/stack_counts.h"
#include "process/module_catalog.h"
#include "process/task_records.h"

namespace hotline::capture {

namespace {

using process::ModuleCatalog;

// Numbered a few at a time, between other work, nearly each frame would miss the cache.
constexpr size_t kFramesNumberedAtOnce = size_t{1} << 16;

const Process* space_of(Privilege privilege, const Process* own, const Process& kernel) {
  return privilege == Privilege::User ? own : privilege == Privilege::Kernel ? &kernel : nullptr;
}

}  // namespace

LiveSink::LiveSink(std::vector<notes::EventRole> roles, bool keeps_stacks)
    : roles_(std::move(roles)),
      keeps_stacks_(keeps_stacks),
      names_{{0, "swapper"}},
      counted_until_(host::now(CLOCK_MONOTONIC)) {}

void LiveSink::count_time() {
  const Time before = std::exchange(counted_until_, host::now(CLOCK_MONOTONIC));
  if (!is_paused_) interval_.length += counted_until_ - before;
}

Interval LiveSink::take(Interval spare) {
  const std::scoped_lock lock(mutex_);
  count_time();
  number_frames();
  const size_t places = places_.size();
  places_.clear();
  places_.reserve(places);
  modules_.clear();
  threads_.clear();
  for (const int32_t tid : ended_before_) names_.erase(tid);
  ended_before_ = std::exchange(ended_, {});
  interval_.diagnostics.warnings = warnings_;
  spare.rows.clear();
  spare.frames.clear();
  spare.places.clear();
  return std::exchange(interval_,
                       {std::move(spare.rows), std::move(spare.frames), std::move(spare.places)});
}

void LiveSink::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  count_time();
  is_paused_ = is_paused;
}

void LiveSink::number_frames() {
  for (const Place& place : unnumbered_) {
    const auto [known, is_new] = places_.try_emplace(place, interval_.places.size());
    if (is_new) interval_.places.push_back(place);
    interval_.frames.push_back(known->second);
  }
  unnumbered_.clear();
}

void LiveSink::add_frame(RuntimeAddress address, const Process* process, Privilege privilege,
                         bool is_return_address, LastMapping& last) {
  if (last.mapping == nullptr || process != last.process || address < last.mapping->start ||
      address >= last.mapping->end) {
    last = {process, process != nullptr ? process->find(address) : nullptr};
    if (last.mapping == nullptr) {
      unnumbered_.push_back(
          {{address.value}, ModuleCatalog::unmapped(privilege).value, is_return_address});
      return;
    }
    const auto [known, is_new] =
        modules_.try_emplace(last.mapping->binary.get(), interval_.binaries.size());
    if (is_new) interval_.binaries.push_back(last.mapping->binary);
    last.module = known->second;
  }
  unnumbered_.push_back({last.mapping->offset_of(address), last.module, is_return_address});
}

std::string LiveSink::name_of(int32_t tid) const {
  const auto found = names_.find(tid);
  return found != names_.end() ? found->second : fmt::format(":{}", tid);
}

uint32_t LiveSink::thread_of(TaskIds task) {
  const auto [known, is_new] = threads_.try_emplace(task.tid, interval_.threads.size());
  if (is_new)
    interval_.threads.push_back({task.pid, task.tid, name_of(task.tid), name_of(task.pid)});
  return known->second;
}

void LiveSink::add_stack(const Sample& sample, const Process* own, const Process& kernel,
                         LastMapping& last) {
  Privilege privilege = Privilege::User;
  bool is_return_address = false;
  bool has_user_frame = false;
  for (const uint64_t word : sample.callchain) {
    if (word >= PERF_CONTEXT_MAX) {
      privilege = process::privilege_of_context(word);
    } else {
      add_frame({word}, space_of(privilege, own, kernel), privilege, is_return_address, last);
      has_user_frame |= privilege == Privilege::User;
    }
    is_return_address = word < PERF_CONTEXT_MAX;
  }
  if (roles_[sample.event] == notes::EventRole::Plain && sample.tail.user_stack_room == 0) return;
  const StackEnding ending = notes::ending_of(perfdata::Words(std::as_bytes(sample.callchain)));
  if (!has_user_frame) return;
  notes::count_stack(ending, interval_.diagnostics);
  if (ending != StackEnding::ThreadEntry)
    unnumbered_.push_back({.module = ModuleCatalog::marker().value});
}

void LiveSink::add_sample(const Sample& sample, const Processes& processes) {
  const perfdata::SampleHead& head = sample.head;
  const Process* const own = processes.find(head.pid);
  const std::scoped_lock lock(mutex_);
  LastMapping last;
  add_frame({head.ip}, space_of(sample.privilege, own, processes.kernel()), sample.privilege, false,
            last);
  const size_t before = unnumbered_.size();
  if (keeps_stacks_) add_stack(sample, own, processes.kernel(), last);
  if (keeps_stacks_ && unnumbered_.size() == before) unnumbered_.push_back(unnumbered_.back());
  interval_.rows.push_back({head.period, EventId::at(sample.event), thread_of({head.pid, head.tid}),
                            head.cpu, static_cast<uint32_t>(unnumbered_.size() - before)});
  if (unnumbered_.size() >= kFramesNumberedAtOnce) number_frames();
}

void LiveSink::add_record(perfdata::Record record) {
  const std::scoped_lock lock(mutex_);
  if (record.type() == perfdata::RecordType::Throttle) ++interval_.diagnostics.throttles;
  const std::optional<TaskChange> change = process::parse_task_change(record);
  if (!change) return;
  const auto rename = [this](int32_t tid, std::string name) {
    names_[tid] = std::move(name);
    threads_.erase(tid);
    ended_.erase(tid);
    ended_before_.erase(tid);
  };
  if (const auto* renamed = std::get_if<Renamed>(&*change))
    rename(renamed->task.tid, renamed->name);
  if (const auto* forked = std::get_if<Forked>(&*change);
      forked && names_.contains(forked->parent.tid)) {
    rename(forked->task.tid, name_of(forked->parent.tid));
  }
  if (const auto* exited = std::get_if<Exited>(&*change)) ended_.insert(exited->task.tid);
}

void LiveSink::add_loss(uint64_t count, Time /*time*/) {
  const std::scoped_lock lock(mutex_);
  interval_.diagnostics.lost_samples += count;
}

// The stacks that it shortened are marked as cut, and are counted as such.
void LiveSink::add_overload(const notes::Overload& /*overload*/) {}

void LiveSink::add_measured(const notes::Measured& measured) {
  const std::scoped_lock lock(mutex_);
  if (is_paused_) return;
  std::vector<Series>& all = interval_.series;
  for (const Series& series : measured.series) {
    const auto known = std::ranges::find_if(all, [&](const Series& each) {
      return each.name == series.name && each.device == series.device;
    });
    if (known == all.end()) {
      all.push_back(series);
    } else {
      known->readings.insert(known->readings.end(), series.readings.begin(), series.readings.end());
    }
  }
}

void LiveSink::add_warning(std::string_view warning) {
  const std::scoped_lock lock(mutex_);
  warnings_.emplace_back(warning);
}

}  // namespace hotline::capture
