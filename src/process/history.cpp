#include "process/history.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"

namespace hotline::process {
namespace {

constexpr size_t kKernelSpace = 0;
constexpr size_t kEmptySpace = 1;

// How many of the ascending `moments` have come by `now`. Narrows `validity` to where that holds.
size_t count_past(const std::vector<Moment>& moments, Moment now, Validity& validity) {
  const auto next = std::ranges::upper_bound(moments, now);
  if (next != moments.end()) validity.last = std::min(validity.last, *next - 1);
  if (next != moments.begin()) validity.first = std::max(validity.first, next[-1]);
  return next - moments.begin();
}

template <typename Map, typename Value>
Value value_at(const Map& changes_by_id, int32_t id, Moment now, Validity& validity,
               Value unknown) {
  const auto found = changes_by_id.find(id);
  if (found == changes_by_id.end()) return unknown;
  const size_t past = count_past(found->second.moments, now, validity);
  return past == 0 ? unknown : found->second.values[past - 1];
}

}  // namespace

History::History(Architecture machine) : catalog_(machine), spaces_(2) {
  apply(0, Renamed{{0, 0}, "swapper"});
}

void History::apply(Moment moment, const TaskChange& change) {
  if (const auto* mapped = std::get_if<Mapped>(&change)) {
    map(moment, *mapped);
  } else if (const auto* forked = std::get_if<Forked>(&change)) {
    fork(moment, *forked);
  } else if (const auto* renamed = std::get_if<Renamed>(&change)) {
    // An exec keeps the old mappings: samples in the kernel still return to the old program.
    const auto [known, is_new] = name_ids_.try_emplace(renamed->name, NameId::at(names_.size()));
    if (is_new) names_.add(renamed->name);
    rename(moment, renamed->task.tid, known->second);
  }
}

void History::add_kernel_symbol(Moment moment, const Mapped& symbol) {
  spaces_[kKernelSpace].mappings.add(moment, symbol.start, symbol.size,
                                     image_of(catalog_.place_kernel_symbol(symbol)));
}

void History::map(Moment moment, const Mapped& mapped) {
  if (mapped.privilege != Privilege::Kernel && mapped.privilege != Privilege::User) return;
  const bool in_kernel = mapped.privilege == Privilege::Kernel;
  Space& space = in_kernel ? spaces_[kKernelSpace] : current_space(mapped.task.pid);
  // A recorder that may not see kernel addresses writes zeros for the kernel's bounds.
  const bool is_hidden = in_kernel && mapped.start.value == 0 && mapped.size == 0;
  const Placement placement = catalog_.place(mapped);
  if (is_hidden && modules()[placement.module].kind != ModuleKind::Kernel) return;
  space.mappings.add(moment, mapped.start, is_hidden ? UINT64_MAX : mapped.size,
                     image_of(placement));
}

// The first name that a thread is given also stands for the time before, when it had none.
void History::rename(Moment moment, int32_t tid, NameId name) {
  Changes<NameId>& names = names_by_tid_[tid];
  if (!names.values.empty() && !names.values.back().valid()) {
    names.values.back() = name;
  } else {
    names.add(names.values.empty() ? 0 : moment, name);
  }
}

void History::fork(Moment moment, const Forked& forked) {
  Validity ignored;
  const NameId inherited = name_of(forked.parent.tid, moment, ignored);
  names_by_tid_[forked.task.tid].add(moment, inherited);
  const bool is_thread = forked.task.pid == forked.parent.pid || forked.task.pid != forked.task.tid;
  if (is_thread) return;
  const Space& parent = current_space(forked.parent.pid);
  Space& child = begin_process(moment, forked.task.pid);
  if (forked.inherits_mappings) child.mappings.inherit(parent.mappings);
}

History::Space& History::begin_process(Moment moment, int32_t pid) {
  spaces_by_pid_[pid].add(moment, &spaces_.emplace_back());
  return spaces_.back();
}

History::Space& History::current_space(int32_t pid) {
  const auto found = spaces_by_pid_.find(pid);
  return found == spaces_by_pid_.end() ? begin_process(0, pid) : *found->second.values.back();
}

ImageId History::image_of(Placement placement) {
  const auto [known, is_new] =
      image_ids_.try_emplace({placement.module, placement.load_bias}, ImageId::at(images_.size()));
  if (is_new) images_.add(placement);
  return known->second;
}

void History::seal() {
  uint32_t views = 1;  // No view has the id 0, so that zeroed caches hold nothing.
  for (Space& space : spaces_) {
    space.first_view = views;
    views += space.mappings.moments().size() + 1;
  }
  parallel_ranges(spaces_.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) spaces_[i].mappings.seal();
  });
}

NameId History::name_of(int32_t tid, Moment moment, Validity& validity) const {
  return value_at(names_by_tid_, tid, moment, validity, NameId::none());
}

View History::view_of(const Space& space, Moment moment, Validity& validity) {
  const uint32_t version = count_past(space.mappings.moments(), moment, validity);
  return {&space.mappings, version, space.first_view + version};
}

TaskState History::state_of(TaskIds task, Moment moment) const {
  TaskState state;
  Validity& validity = state.validity;
  state.thread = {task.pid, task.tid, name_of(task.tid, moment, validity),
                  name_of(task.pid, moment, validity)};
  const Space* space = value_at(spaces_by_pid_, task.pid, moment, validity, &spaces_[kEmptySpace]);
  state.user = view_of(*space, moment, validity);
  state.kernel = view_of(spaces_[kKernelSpace], moment, validity);
  return state;
}

Thread History::describe(const ThreadKey& key) const {
  const std::string name = key.name.valid() ? names_[key.name] : fmt::format(":{}", key.tid);
  return {key.pid, key.tid, name, key.process_name.valid() ? names_[key.process_name] : name};
}

}  // namespace hotline::process
