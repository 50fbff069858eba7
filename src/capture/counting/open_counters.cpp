#include "capture/counting/open_counters.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "events/groups.h"

namespace hotline::capture {
namespace {

using events::Availability;
using events::Count;
using events::Counter;
using events::EventSpec;

// The kernel limits what one read may return.
constexpr size_t kLargestOwnGroup = 256;

// These never compete for hardware, so putting them in a group changes no count.
bool is_always_scheduled(const EventSpec& event) {
  return (event.attr.type == PERF_TYPE_SOFTWARE || event.attr.type == PERF_TYPE_TRACEPOINT) &&
         !event.leader && event.attr.pinned == 0 && event.attr.exclusive == 0;
}

// A group on a CPU is read in one call, and so with one interrupt to that CPU. On a task, such a
// read fails while a child is ending.
bool is_on_cpus(const events::CounterSet& set, size_t counter) {
  return set.sites[set.counters[counter].first_site].task < 0;
}

// A pinned event reads as an empty file from the moment that it finds no counter free.
bool read_counts(int fd, std::span<std::byte> counts, Counter& counter) {
  const ssize_t got = ::read(fd, counts.data(), counts.size());
  if (got == 0)
    counter.problem = "pinned, but found no counter free, so counts are missing; leave out :D";
  return got > 0;
}

}  // namespace

OpenCounters::OpenCounters(const host::System& system, events::CounterSet& set,
                           const OpenOptions& options)
    : system_(system), set_(set), options_(options), descriptors_(set.sites.size()) {
  for (size_t index = 0; index < set.counters.size(); ++index) {
    const Counter& counter = set.counters[index];
    if (!counter.cgroup.empty() && !cgroups_.contains(counter.cgroup)) {
      cgroups_.emplace(counter.cgroup, host::open_cgroup(system, counter.cgroup));
    }
    if (counter.event.tool == events::Tool::None && counter.site_count > 0 &&
        counter.availability == Availability::Available) {
      open(index);
    }
  }
}

std::optional<size_t> OpenCounters::group_to_join(size_t counter) const {
  const Counter& joiner = set_.counters[counter];
  const bool ours =
      is_always_scheduled(joiner.event) && is_on_cpus(set_, counter) && !options_.switched_singly;
  if (!ours && !joiner.event.leader) return std::nullopt;
  for (size_t group = groups_.size(); group-- > 0;) {
    const Counter& leader = set_.counters[groups_[group][0]];
    const bool belongs =
        ours ? is_always_scheduled(leader.event) && groups_[group].size() < kLargestOwnGroup
             : leader.event.leader == joiner.event.leader;
    // Two uncore PMUs never share a group, whatever their CPUs.
    const bool same_kind = leader.event.pmu == joiner.event.pmu ||
                           (!leader.event.is_uncore && !joiner.event.is_uncore);
    if (belongs && same_kind && leader.cgroup == joiner.cgroup &&
        std::ranges::equal(set_.sites_of(leader), set_.sites_of(joiner))) {
      return group;
    }
  }
  return std::nullopt;
}

void OpenCounters::open(size_t counter) {
  const std::optional<size_t> group = group_to_join(counter);
  std::optional<Failure> failure = open_with_fallbacks(counter, group ? &groups_[*group] : nullptr);
  if (!failure && group) {
    groups_[*group].push_back(counter);
    return;
  }
  if (failure && group) {
    // Alone, it shows whether the group was the obstacle.
    const EventSpec& event = set_.counters[counter].event;
    if (const auto alone = open_with_fallbacks(counter, nullptr)) {
      failure = alone;
    } else if (event.weak_group || !event.leader) {
      failure.reset();
      if (event.weak_group) break_up(*group);
    }
  }
  if (failure) {
    give_up(counter, *failure);
  } else {
    groups_.push_back({counter});
  }
}

void OpenCounters::break_up(size_t group) {
  // Intel's slot classes exist only under their leader: the events that do not fit go elsewhere.
  const auto is_slot_class = [this](size_t counter) {
    return events::is_slot_class(set_.counters[counter].event.name);
  };
  if (std::ranges::any_of(groups_[group], is_slot_class)) return;
  const Group members = groups_[group];
  groups_.erase(groups_.begin() + group);
  const std::optional<size_t> leader = set_.counters[members[0]].event.leader;
  for (Counter& counter : set_.counters) {
    if (counter.event.leader == leader) counter.event.leader.reset();
  }
  for (const size_t member : members) open(member);
}

std::optional<OpenCounters::Failure> OpenCounters::open_with_fallbacks(size_t counter,
                                                                       const Group* group) {
  EventSpec& event = set_.counters[counter].event;
  const std::optional<Failure> failure = open_sites(counter, event.attr, group);
  if (!failure) return failure;
  if (!host::means_not_permitted(failure->error) || event.levels_given ||
      events::happens_only_in_kernel(event)) {
    return failure;
  }
  perf_event_attr attr = event.attr;
  attr.exclude_kernel = attr.exclude_hv = 1;
  if (const auto again = open_sites(counter, attr, group)) {
    return again->error == ENOENT || again->scope.group_fd >= 0 ? again : failure;
  }
  // A clock runs on in the kernel whatever it is told.
  if (!events::is_clock(attr)) {
    set_.counters[counter].problem =
        host::explain_open_failure(system_, event.attr, failure->scope, failure->error);
  }
  events::restrict_to_user(event);
  return std::nullopt;
}

std::optional<OpenCounters::Failure> OpenCounters::open_sites(size_t counter,
                                                              const perf_event_attr& attr,
                                                              const Group* group) {
  const Counter& wanted = set_.counters[counter];
  const bool on_cpus = is_on_cpus(set_, counter);
  perf_event_attr full = attr;
  full.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
                     (on_cpus ? PERF_FORMAT_GROUP : 0);
  full.inherit = !on_cpus && wanted.event.inherit.value_or(options_.inherit);
  full.disabled = group == nullptr;
  full.enable_on_exec = group == nullptr && !on_cpus && options_.start_at_exec;
  for (size_t i = 0; i < wanted.site_count; ++i) {
    const events::Site site = set_.sites[wanted.first_site + i];
    host::EventScope scope{.tid = on_cpus ? -1 : set_.tasks[site.task].tid, .cpu = site.cpu};
    if (!wanted.cgroup.empty()) scope.cgroup_fd = cgroups_.at(wanted.cgroup).get();
    if (group != nullptr)
      scope.group_fd = descriptors_[set_.counters[group->front()].first_site + i].get();
    Descriptor& descriptor = descriptors_[wanted.first_site + i];
    descriptor = host::open_perf_event(full, scope);
    if (!descriptor && errno != ESRCH) return Failure{errno, scope};
    const std::string& filter = wanted.event.filter;
    if (descriptor && !filter.empty() &&
        ::ioctl(descriptor.get(), PERF_EVENT_IOC_SET_FILTER, filter.c_str()) != 0) {
      fail_usage("{} does not take the filter '{}'", wanted.event.name, filter);
    }
  }
  return std::nullopt;
}

std::string OpenCounters::explain(const perf_event_attr& attr, const Failure& failure) {
  // Why hardware events are missing takes a search of /sys, and is the same for all of them.
  const bool is_missing = failure.error == ENOENT &&
                          (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE);
  if (is_missing && !why_missing_.empty()) return why_missing_;
  std::string reason = host::explain_open_failure(system_, attr, failure.scope, failure.error);
  if (is_missing) why_missing_ = reason;
  return reason;
}

void OpenCounters::give_up(size_t counter, const Failure& failure) {
  Counter& failed = set_.counters[counter];
  for (size_t i = 0; i < failed.site_count; ++i) descriptors_[failed.first_site + i] = Descriptor();
  failed.problem = explain(failed.event.attr, failure);
  const bool refused = host::means_not_permitted(failure.error);
  if (!refused && !host::means_unsupported(failure.error)) {
    fail("cannot count {}: {}", failed.event.name, failed.problem);
  }
  failed.availability = refused ? Availability::NotPermitted : Availability::NotSupported;
  if (!set_.tasks.empty() && is_on_cpus(set_, counter)) return;
  // If even the least of events is refused, the fault lies with the target.
  perf_event_attr least{};
  least.type = PERF_TYPE_SOFTWARE;
  least.config = PERF_COUNT_SW_DUMMY;
  least.exclude_kernel = least.disabled = 1;
  host::EventScope scope = failure.scope;
  scope.group_fd = -1;
  if (refused && !host::open_perf_event(least, scope) && errno != ESRCH) {
    fail("cannot count: {}", host::explain_open_failure(system_, least, scope, errno));
  }
}

void OpenCounters::switch_group(const Group& group, bool on) const {
  const Counter& leader = set_.counters[group[0]];
  for (const Descriptor& site :
       std::span(descriptors_).subspan(leader.first_site, leader.site_count)) {
    if (site) ::ioctl(site.get(), on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }
}

void OpenCounters::start() const {
  for (const Group& group : groups_) {
    if (!options_.start_at_exec || is_on_cpus(set_, group[0])) switch_group(group, true);
  }
}

bool OpenCounters::switch_to(bool on, std::string_view name) const {
  const auto is_named = [&](size_t counter) {
    const EventSpec& event = set_.counters[counter].event;
    return name.empty() || event.name == name || event.typed == name;
  };
  bool found = name.empty();
  for (const Group& group : groups_) {
    if (std::ranges::none_of(group, is_named)) continue;
    switch_group(group, on);
    found = true;
  }
  return found;
}

void OpenCounters::read_together(const Group& group, std::span<Count> totals) {
  constexpr size_t kHeaderWords = 3;  // The number of members, and the two times.
  buffer_.resize(kHeaderWords + group.size());
  const Counter& leader = set_.counters[group[0]];
  for (size_t i = 0; i < leader.site_count; ++i) {
    const int fd = descriptors_[leader.first_site + i].get();
    if (!read_counts(fd, std::as_writable_bytes(std::span(buffer_)), set_.counters[group[0]]))
      continue;
    // The kernel can get a cgroup's two times wrong, which must not pass for multiplexing.
    if (is_always_scheduled(leader.event)) buffer_[1] = buffer_[2];
    // A CPU that goes offline takes its groups apart.
    for (size_t member = 0; member < buffer_[0]; ++member) {
      totals[set_.counters[group[member]].first_site + i] = {buffer_[kHeaderWords + member],
                                                             buffer_[1], buffer_[2]};
    }
  }
}

void OpenCounters::read(std::span<Count> totals) {
  for (const Group& group : groups_) {
    if (is_on_cpus(set_, group[0])) {
      read_together(group, totals);
      continue;
    }
    for (const size_t member : group) {
      Counter& counter = set_.counters[member];
      for (size_t site = counter.first_site; site < counter.first_site + counter.site_count;
           ++site) {
        read_counts(descriptors_[site].get(), std::as_writable_bytes(totals.subspan(site, 1)),
                    counter);
      }
    }
  }
}

}  // namespace hotline::capture
