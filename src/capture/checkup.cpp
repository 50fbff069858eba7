#include "capture/checkup.h"

#include <fmt/format.h>

#include <cerrno>

#include "capture/sampling/options.h"
#include "capture/sampling/setup/plan.h"
#include "capture/sampling/setup/prehistory.h"
#include "gpu/live/sampler.h"
#include "host/perf_event.h"
#include "host/pmu.h"
#include "host/topology.h"
#include "host/tracefs.h"

namespace hotline::capture {
namespace {

perf_event_attr user_clock() {
  perf_event_attr attr{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK};
  attr.sample_period = 1'000'000;
  attr.disabled = attr.exclude_kernel = attr.exclude_hv = 1;
  return attr;
}

class Doctor {
 public:
  explicit Doctor(const host::System& system)
      : system_(system), permissions_(host::Permissions::read(system)) {}

  std::vector<Check> run() const {
    perf_event_attr with_kernel = user_clock();
    with_kernel.exclude_kernel = 0;
    const host::EventScope whole_cpu{.cpu = static_cast<int>(host::online_cpus(system_).front())};
    const Check kernel =
        try_event("Kernel code", with_kernel, {0}, "time in the kernel is sampled too");
    std::vector<Check> checks = {
        try_event("Own programs", user_clock(), {0}, "run, record and stat work"),
        kernel,
        try_event("Whole system", user_clock(), whole_cpu, "-a, -C and -G work"),
        check_cycles("Hardware counters", 0, "cycles, instructions and the PMU's own events"),
        check_cycles("Branch records", PERF_SAMPLE_BRANCH_ANY, "-b and -j work"),
        check_kernel_symbols(),
        check_tracepoints(kernel),
        check_deep_stacks(),
        check_waiting_stacks(kernel),
        check_locked_memory(),
        check_sample_rate(),
        check_open_files()};
    add_gpu_checks(checks);
    return checks;
  }

 private:
  Check try_event(const char* name, const perf_event_attr& attr, const host::EventScope& scope,
                  const char* benefit) const {
    const bool is_allowed =
        !permissions_.paranoid || permissions_.allows(host::privilege_needed(attr, scope));
    if (is_allowed && host::open_perf_event(attr, scope)) return {name, true, benefit};
    return {name, false,
            host::explain_open_failure(system_, attr, scope, is_allowed ? errno : EACCES)};
  }

  Check check_cycles(const char* name, uint64_t branches, const char* benefit) const {
    perf_event_attr attr = user_clock();
    attr.type = PERF_TYPE_HARDWARE;
    attr.config = PERF_COUNT_HW_CPU_CYCLES;
    attr.sample_type = branches != 0 ? PERF_SAMPLE_BRANCH_STACK : 0;
    attr.branch_sample_type = branches;
    if (host::Pmu::cores(system_).empty()) {
      return {name, false, host::explain_open_failure(system_, attr, {0}, ENOENT)};
    }
    return try_event(name, attr, {0}, benefit);
  }

  Check check_kernel_symbols() const {
    const char* const name = "Kernel symbols";
    if (address_of_kernel_text(system_) != 0) return {name, true, "kernel functions have names"};
    if (!system_.exists("/proc/kallsyms")) {
      return {name, false, "this kernel has no /proc/kallsyms (CONFIG_KALLSYMS)"};
    }
    const bool is_too_paranoid = permissions_.paranoid > 1;
    return {name, false,
            fmt::format("/proc/kallsyms hides its addresses; to show them: "
                        "sudo sysctl kernel.kptr_restrict=0{}",
                        is_too_paranoid ? " kernel.perf_event_paranoid=1" : "")};
  }

  Check check_tracepoints(const Check& kernel) const {
    const char* const name = "Tracepoints";
    if (!host::find_tracefs(system_)) return {name, false, host::explain_missing_tracefs(system_)};
    if (!kernel.is_available) return {name, false, kernel.detail};
    if (!permissions_.allows(host::Privilege::RawTracepoints)) {
      return {name, false,
              "stat counts them, but record needs their fields; to allow it: " +
                  host::command_to_allow(host::Privilege::RawTracepoints)};
    }
    return {name, true, "-e sched:sched_switch and the like work"};
  }

  // Yama's levels: 1 lets a user trace descendants, 2 only the privileged, and 3 nobody.
  Check check_tracing(const char* name, const char* benefit) const {
    const int64_t level = system_.number("/proc/sys/kernel/yama/ptrace_scope").value_or(0);
    if (level < 2 || (level == 2 && permissions_.administrator)) return {name, true, benefit};
    return {name, false,
            fmt::format("a thread's memory may not be read at ptrace_scope {}{}", level,
                        level == 2 ? "; to allow it: sudo sysctl kernel.yama.ptrace_scope=1"
                                   : ", which lasts until the next boot")};
  }

  Check check_deep_stacks() const {
    return check_tracing("Deep stacks", "stacks beyond the copied window are completed");
  }

  Check check_waiting_stacks(const Check& kernel) const {
    const char* const name = "Waiting stacks";
    if (kernel.is_available) return {name, true, "short waits have stacks too"};
    const bool sees_long_waits = check_tracing(name, "").is_available;
    return {name, false,
            fmt::format("waits have their length, and {}; to allow all stacks: {}",
                        sees_long_waits ? "those over 10 ms their stack" : "no stack",
                        host::command_to_allow(host::Privilege::Kernel))};
  }

  Check check_locked_memory() const {
    const char* const name = "Locked memory";
    const uint64_t window =
        make_plan(system_, {.events = {"cpu-clock"}}, true).events[0].spec.attr.sample_stack_user;
    const std::string copies = fmt::format("a sample copies {} KB of stack", window >> 10);
    if (window >= kLargestWindow || !lockable_bytes_per_cpu(system_)) return {name, true, copies};
    return {name, false,
            fmt::format("{}, not {}; to allow more: sudo sysctl kernel.perf_event_mlock_kb=8192",
                        copies, kLargestWindow >> 10)};
  }

  // The kernel lowers this limit by itself when sampling takes too long.
  Check check_sample_rate() const {
    constexpr int64_t kAmple = 10'000;
    const char* const name = "Sample rate";
    const auto most = system_.number("/proc/sys/kernel/perf_event_max_sample_rate");
    if (!most) return {name, false, "this kernel has no perf events (CONFIG_PERF_EVENTS)"};
    if (*most >= kAmple) return {name, true, fmt::format("up to {} Hz", *most)};
    return {name, false,
            fmt::format("only {} Hz; to allow more: "
                        "sudo sysctl kernel.perf_event_max_sample_rate=100000",
                        *most)};
  }

  // With -p, each thread needs two descriptors on each CPU.
  Check check_open_files() const {
    constexpr uint64_t kAmpleThreads = 100;
    const char* const name = "Open files";
    host::raise_descriptor_limit();
    const uint64_t threads = host::descriptor_limit() / 2 / host::online_cpus(system_).size();
    if (threads < kAmpleThreads) {
      return {name, false, host::explain_open_failure(system_, user_clock(), {0}, EMFILE)};
    }
    return {name, true, fmt::format("-p can attach to about {} threads", threads)};
  }

  void add_gpu_checks(std::vector<Check>& checks) const {
    const gpu::live::Sampler gpus(system_, {});
    for (const std::string& device : gpus.devices()) checks.push_back({"GPU", true, device});
    if (gpus.devices().empty()) {
      checks.push_back({"GPU", false, "there is no DRM render node and no working NVIDIA driver"});
    }
    for (const std::string& gap : gpus.notes()) checks.push_back({"GPU source", false, gap});
  }

  const host::System& system_;
  host::Permissions permissions_;
};

}  // namespace

std::vector<Check> check_abilities(const host::System& system) { return Doctor(system).run(); }

}  // namespace hotline::capture
