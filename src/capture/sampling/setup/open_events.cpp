#include "capture/sampling/setup/open_events.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/error.h"
#include "host/topology.h"

namespace hotline::capture {
namespace {

using events::EventSpec;
using host::EventScope;

// Each gives up something that an older kernel, or some PMU, rejects.
constexpr std::array<void (*)(perf_event_attr&), 4> kConcessions = {
    [](perf_event_attr& attr) { attr.inherit &= (attr.sample_type & PERF_SAMPLE_READ) == 0; },
    [](perf_event_attr& attr) { attr.read_format &= ~uint64_t{PERF_FORMAT_LOST}; },
    [](perf_event_attr& attr) { attr.build_id = 0; },
    [](perf_event_attr& attr) {
      attr.branch_sample_type &= ~uint64_t{PERF_SAMPLE_BRANCH_HW_INDEX};
    },
};

Descriptor open_at_best_precision(EventSpec& spec, const EventScope& scope) {
  // Recent kernels refuse an ordinary user a callchain that does not say so itself.
  spec.attr.exclude_callchain_kernel =
      spec.attr.exclude_kernel != 0 && (spec.attr.sample_type & PERF_SAMPLE_CALLCHAIN) != 0;
  if (spec.most_precise) spec.attr.precise_ip = 3;
  for (;; --spec.attr.precise_ip) {
    Descriptor file = host::open_perf_event(spec.attr, scope);
    if (file || !spec.most_precise || spec.attr.precise_ip == 0) return file;
  }
}

// Changes `spec` only on success.
Descriptor open_with_concessions(EventSpec& spec, const EventScope& scope) {
  EventSpec tried = spec;
  Descriptor file = open_at_best_precision(tried, scope);
  for (const auto concede : kConcessions) {
    if (file || !host::means_unsupported(errno)) break;
    concede(tried.attr);
    file = open_at_best_precision(tried, scope);
  }
  if (file) spec = std::move(tried);
  return file;
}

class Opener {
 public:
  Opener(const host::System& system, const host::Target& target, std::span<const int32_t> tids,
         std::vector<std::string>& remarks)
      : system_(system), target_(target), tids_(tids), remarks_(remarks) {}

  void open(const PlannedEvent& planned) {
    OpenEvent& event = opened.emplace_back(OpenEvent{planned});
    // A process maps its code on whichever CPU it happens to run.
    const std::vector<uint32_t> cpus =
        event.channel == Channel::Tasks
            ? host::online_cpus(system_)
            : events::cpus_for(event.spec, host::target_cpus(system_, target_));
    const Descriptor cgroup =
        event.cgroup.empty() ? Descriptor() : host::open_cgroup(system_, event.cgroup);
    if (event.spec.leader.value_or(opened.size() - 1) == opened.size() - 1) leaders_.clear();
    for (const int32_t tid : tids_) {
      for (const uint32_t cpu : cpus) {
        open_instance(event, {.tid = tid, .cpu = static_cast<int>(cpu), .cgroup_fd = cgroup.get()});
      }
    }
    if (event.instances.empty() && !cpus.empty()) fail("the tasks to watch have ended");
  }

  std::vector<OpenEvent> opened;

 private:
  void open_instance(OpenEvent& event, EventScope scope) {
    const auto leader = leaders_.find({scope.tid, scope.cpu});
    if (leader != leaders_.end() && event.spec.leader) scope.group_fd = leader->second;
    Descriptor file = event.instances.empty() ? open_first(event, scope)
                                              : host::open_perf_event(event.spec.attr, scope);
    if (!file && errno == ESRCH) return;
    if (!file) {
      const int error = errno;
      fail("cannot open {}: {}", event.spec.name,
           host::explain_open_failure(system_, event.spec.attr, scope, error));
    }
    if (!event.spec.filter.empty() &&
        ::ioctl(file.get(), PERF_EVENT_IOC_SET_FILTER, event.spec.filter.c_str()) != 0) {
      fail_errno("cannot filter", event.spec.name);
    }
    uint64_t id = 0;
    ::ioctl(file.get(), PERF_EVENT_IOC_ID, &id);
    leaders_.try_emplace({scope.tid, scope.cpu}, file.get());
    event.instances.push_back({std::move(file), static_cast<uint32_t>(scope.cpu), scope.tid, id});
  }

  // The first instance settles the attribute for the others.
  Descriptor open_first(OpenEvent& event, EventScope scope) {
    EventSpec& spec = event.spec;
    const bool was_inherited = spec.attr.inherit != 0;
    Descriptor file = open_with_concessions(spec, scope);
    if (!file && host::means_not_permitted(errno) && !spec.levels_given &&
        spec.attr.exclude_kernel == 0 && !events::happens_only_in_kernel(spec)) {
      events::restrict_to_user(spec);
      file = open_with_concessions(spec, scope);
    }
    if (!file && spec.weak_group && scope.group_fd >= 0 && spec.attr.sample_period != 0) {
      spec.attr.disabled = 1;
      spec.attr.enable_on_exec = opened[*spec.leader].spec.attr.enable_on_exec;
      spec.leader.reset();
      scope.group_fd = -1;
      file = open_with_concessions(spec, scope);
    }
    if (file && was_inherited && spec.attr.inherit == 0 && scope.tid != -1 && scope.group_fd < 0) {
      remarks_.push_back(fmt::format(
          "{} misses new threads and processes: with :S, that needs Linux 6.12", spec.name));
    }
    return file;
  }

  const host::System& system_;
  const host::Target& target_;
  std::span<const int32_t> tids_;
  std::vector<std::string>& remarks_;
  std::map<std::pair<int, int>, int> leaders_;  // Of the current group, by thread and CPU.
};

}  // namespace

std::vector<uint64_t> OpenEvent::ids() const {
  std::vector<uint64_t> all;
  all.reserve(instances.size());
  for (const Instance& instance : instances) all.push_back(instance.id);
  return all;
}

void OpenEvent::set_enabled(bool enabled) const {
  for (const Instance& instance : instances) {
    ::ioctl(instance.file.get(), enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }
}

std::optional<uint64_t> OpenEvent::lost() const {
  if ((spec.attr.read_format & PERF_FORMAT_LOST) == 0) return std::nullopt;
  // A value, an id and the loss; a group's has a count first, and then those for each member.
  std::array<uint64_t, 1 + 3 * 256> words{};
  const size_t first = (spec.attr.read_format & PERF_FORMAT_GROUP) != 0 ? 1 : 0;
  uint64_t total = 0;
  for (const Instance& instance : instances) {
    const ssize_t got = ::read(instance.file.get(), words.data(), sizeof words);
    for (size_t at = first; std::cmp_less_equal((at + 3) * sizeof(uint64_t), got); at += 3) {
      if (words[at + 1] == instance.id) total += words[at + 2];
    }
  }
  return total;
}

std::vector<OpenEvent> open_events(const host::System& system, const host::Target& target,
                                   std::span<const int32_t> tids, Plan& plan) {
  Opener opener(system, target, tids, plan.remarks);
  for (const PlannedEvent& event : plan.events) opener.open(event);
  return std::move(opener.opened);
}

}  // namespace hotline::capture
