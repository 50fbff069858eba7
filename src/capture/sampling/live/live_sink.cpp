#include "capture/sampling/live/live_sink.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/clock.h"
#include "notes/cut_mark.h"
#include "notes/stack_counts.h"
#include "process/module_catalog.h"
#include "process/task_records.h"

namespace hotline::capture {

using process::ModuleCatalog;

LiveSink::LiveSink(std::vector<notes::EventRole> roles, bool keeps_stacks)
    : roles_(std::move(roles)),
      keeps_stacks_(keeps_stacks),
      names_{{0, "swapper"}},
      counted_until_(host::now(CLOCK_MONOTONIC)) {}

void LiveSink::count_time() {
  const Time before = std::exchange(counted_until_, host::now(CLOCK_MONOTONIC));
  if (!is_paused_) interval_.length += counted_until_ - before;
}

Interval LiveSink::take() {
  const std::scoped_lock lock(mutex_);
  count_time();
  const size_t places = places_.size();
  places_.clear();
  places_.reserve(places);
  threads_.clear();
  for (const int32_t tid : ended_before_) names_.erase(tid);
  ended_before_ = std::exchange(ended_, {});
  interval_.diagnostics.warnings = warnings_;
  Interval taken = std::exchange(interval_, {});
  interval_.rows.reserve(taken.rows.size() * 9 / 8);
  interval_.frames.reserve(taken.frames.size() * 9 / 8);
  return taken;
}

void LiveSink::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  count_time();
  is_paused_ = is_paused;
}

uint32_t LiveSink::number_of(const Place& place) {
  const auto [known, is_new] = places_.try_emplace(place, interval_.places.size());
  if (is_new) interval_.places.push_back(place);
  return known->second;
}

uint32_t LiveSink::locate(RuntimeAddress address, const Process* process, Privilege privilege,
                          bool is_return_address) {
  const Mapping* const mapping = process != nullptr ? process->find(address) : nullptr;
  if (mapping == nullptr) {
    return number_of(
        {nullptr, ModuleCatalog::unmapped(privilege), {address.value}, is_return_address});
  }
  const size_t known = interval_.places.size();
  const uint32_t number = number_of(
      {mapping->binary.get(), ModuleId::none(), mapping->offset_of(address), is_return_address});
  if (number == known) interval_.binaries.try_emplace(mapping->binary.get(), mapping->binary);
  return number;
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

void LiveSink::add_stack(const Sample& sample, const Processes& processes) {
  const Process* const own = processes.find(sample.head.pid);
  Privilege privilege = Privilege::User;
  bool is_return_address = false;
  bool has_user_frame = false;
  for (const uint64_t word : sample.callchain) {
    if (word >= PERF_CONTEXT_MAX) {
      privilege = process::privilege_of_context(word);
    } else {
      const Process* const space = privilege == Privilege::User     ? own
                                   : privilege == Privilege::Kernel ? &processes.kernel()
                                                                    : nullptr;
      interval_.frames.push_back(locate({word}, space, privilege, is_return_address));
      has_user_frame |= privilege == Privilege::User;
    }
    is_return_address = word < PERF_CONTEXT_MAX;
  }
  if (roles_[sample.event] == notes::EventRole::Plain && sample.tail.user_stack_room == 0) return;
  const StackEnding ending = notes::ending_of(perfdata::Words(std::as_bytes(sample.callchain)));
  if (!has_user_frame) return;
  notes::count_stack(ending, interval_.diagnostics);
  if (ending != StackEnding::ThreadEntry)
    interval_.frames.push_back(number_of({nullptr, ModuleCatalog::marker()}));
}

void LiveSink::add_sample(const Sample& sample, const Processes& processes) {
  const perfdata::SampleHead& head = sample.head;
  const Process* const space = sample.privilege == Privilege::User     ? processes.find(head.pid)
                               : sample.privilege == Privilege::Kernel ? &processes.kernel()
                                                                       : nullptr;
  const std::scoped_lock lock(mutex_);
  const uint32_t place = locate({head.ip}, space, sample.privilege, false);
  const size_t before = interval_.frames.size();
  if (keeps_stacks_) add_stack(sample, processes);
  if (keeps_stacks_ && interval_.frames.size() == before) interval_.frames.push_back(place);
  interval_.rows.push_back({head.time, head.period, EventId::at(sample.event),
                            thread_of({head.pid, head.tid}), head.cpu, place,
                            static_cast<uint32_t>(interval_.frames.size() - before)});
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
