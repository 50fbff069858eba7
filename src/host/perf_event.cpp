#include "host/perf_event.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "host/pmu.h"

namespace hotline::host {
namespace {

std::string_view describe(Privilege privilege) {
  switch (privilege) {
    case Privilege::RawTracepoints:
      return "reading the fields of tracepoints";
    case Privilege::WholeCpus:
      return "watching whole CPUs";
    case Privilege::Kernel:
      return "measuring the kernel";
    case Privilege::OwnCode:
      break;
  }
  return "measuring anything";
}

std::string explain_refusal(const System& system, const perf_event_attr& attr,
                            const EventScope& scope) {
  const Permissions permissions = Permissions::read(system);
  const Privilege needed = privilege_needed(attr, scope);
  if (permissions.paranoid && !permissions.allows(needed)) {
    return fmt::format("{} is not permitted at perf_event_paranoid {}; to allow it: {}",
                       describe(needed), *permissions.paranoid, command_to_allow(needed));
  }
  // Levels above 2 are an addition of Debian's and Ubuntu's kernels.
  if (permissions.paranoid > static_cast<int>(Privilege::OwnCode) && !permissions.administrator) {
    return fmt::format("CAP_PERFMON is not enough at perf_event_paranoid {}; to allow it: {}",
                       *permissions.paranoid, command_to_allow(Privilege::OwnCode));
  }
  if (scope.tid > 0 && !permissions.perfmon &&
      ::access(system.path(fmt::format("/proc/{}/exe", scope.tid)).c_str(), F_OK) != 0) {
    return fmt::format("task {} belongs to another user, or may not be traced; use sudo",
                       scope.tid);
  }
  if (!permissions.perfmon && attr.type >= PERF_TYPE_MAX) {
    return "its PMU serves only privileged users; use sudo";
  }
  return "a security policy forbids it; in a container, add the capability: "
         "docker run --cap-add PERFMON";
}

std::string explain_unsupported(const System& system, const perf_event_attr& attr,
                                const EventScope& scope, int error) {
  const bool on_core = attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE ||
                       attr.type == PERF_TYPE_RAW;
  if (on_core && Pmu::cores(system).empty()) return kWithoutCounters;
  if (error == ENOENT) {
    return scope.cgroup_fd >= 0 && !on_core
               ? "the cgroup has no perf_event controller"
               : "this machine does not have the event; see hotline list";
  }
  if (attr.freq != 0) {
    const auto most = system.number("/proc/sys/kernel/perf_event_max_sample_rate");
    if (most && std::cmp_greater(attr.sample_freq, *most)) {
      return fmt::format(
          "the kernel allows {} samples a second; to allow more: "
          "sudo sysctl kernel.perf_event_max_sample_rate={}",
          *most, attr.sample_freq);
    }
  }
  if ((attr.sample_type & PERF_SAMPLE_BRANCH_STACK) != 0) {
    return "this machine cannot record these branches with this event";
  }
  if (attr.precise_ip != 0) return "this machine cannot be that precise; use :P, or fewer p";
  if (scope.group_fd >= 0) return "it does not fit in its group; split the group, or add :W";
  if (attr.sample_period != 0) return "its PMU cannot sample it; count it with hotline stat";
  if (attr.type >= PERF_TYPE_MAX && (attr.exclude_kernel != 0 || attr.exclude_user != 0)) {
    return "its PMU cannot tell user code from the kernel; leave out :u and :k";
  }
  return "the kernel rejects its settings";
}

}  // namespace

Descriptor open_perf_event(perf_event_attr attr, const EventScope& scope) {
  attr.size = sizeof attr;
  const bool by_cgroup = scope.cgroup_fd >= 0;
  const unsigned long flags = PERF_FLAG_FD_CLOEXEC | (by_cgroup ? PERF_FLAG_PID_CGROUP : 0);
  const auto open = [&] {
    return Descriptor(static_cast<int>(::syscall(SYS_perf_event_open, &attr,
                                                 by_cgroup ? scope.cgroup_fd : scope.tid, scope.cpu,
                                                 scope.group_fd, flags)));
  };
  Descriptor event = open();
  if (event || errno != EOPNOTSUPP || attr.exclude_guest != 0 || attr.exclude_host != 0)
    return event;
  attr.exclude_guest = 1;  // Apple's cores count in no other way.
  event = open();
  if (!event) errno = EOPNOTSUPP;
  return event;
}

bool means_unsupported(int error) {
  return error == ENOENT || error == EOPNOTSUPP || error == EINVAL || error == ENXIO ||
         error == ENODEV;
}

bool means_not_permitted(int error) { return error == EACCES || error == EPERM; }

Privilege privilege_needed(const perf_event_attr& attr, const EventScope& scope) {
  // Only a few tracepoints, such as system calls, show their fields to a task's owner with less.
  if (attr.type == PERF_TYPE_TRACEPOINT && (attr.sample_type & PERF_SAMPLE_RAW) != 0) {
    return Privilege::RawTracepoints;
  }
  if (scope.tid == -1) return Privilege::WholeCpus;
  const bool sees_kernel =
      attr.exclude_kernel == 0 ||
      (attr.branch_sample_type & (PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)) != 0;
  return sees_kernel ? Privilege::Kernel : Privilege::OwnCode;
}

std::string explain_open_failure(const System& system, const perf_event_attr& attr,
                                 const EventScope& scope, int error) {
  if (means_not_permitted(error)) return explain_refusal(system, attr, scope);
  if (means_unsupported(error)) return explain_unsupported(system, attr, scope, error);
  switch (error) {
    case EMFILE:
      return fmt::format(
          "the limit of {} open files is too low; to raise it: "
          "sudo prlimit --pid $$ --nofile=1048576",
          descriptor_limit());
    case ESRCH:
      return fmt::format("task {} has ended", scope.tid);
    case ENOSYS:
      return "this kernel or sandbox has no perf events (CONFIG_PERF_EVENTS)";
    case EBUSY:
      return "another program has the PMU to itself";
    case ENOSPC:
      return "the hardware has no register left for it";
    case ENODATA:
      return "this processor samples loads only in the group {mem-loads-aux,mem-loads}";
    case E2BIG:
      return "its group is too large, or this kernel too old for one of its settings";
    case EOVERFLOW:
      return "its stacks are deeper than allowed; to allow them: "
             "sudo sysctl kernel.perf_event_max_stack=" +
             std::to_string(attr.sample_max_stack);
    default:
      return std::generic_category().message(error);
  }
}

}  // namespace hotline::host
