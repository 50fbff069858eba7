#include "capture/sampling/recorder.h"

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>

#include "base/closed_pipe.h"
#include "capture/sampling/file/file_sink.h"
#include "capture/sampling/sampler.h"
#include "host/clock.h"
#include "host/control.h"
#include "host/permissions.h"
#include "host/stop_signals.h"

namespace hotline::capture {
namespace {

using Tell = FunctionRef<void(std::string_view)>;

constexpr Time kNanosPerMillisecond = 1'000'000;
constexpr Time kTargetCheckInterval = 100 * kNanosPerMillisecond;

// The kernel fills a huge page up when it finds the time, so our memory would rise by megabytes
// long after the last allocation. Children inherit the setting, so the workload must exist by now.
class SmallPages {
 public:
  SmallPages() { ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); }
  SmallPages(const SmallPages&) = delete;
  SmallPages& operator=(const SmallPages&) = delete;
  ~SmallPages() { ::prctl(PR_SET_THP_DISABLE, were_small_, 0, 0, 0); }

 private:
  bool were_small_ = ::prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) > 0;
};

class Recorder {
 public:
  Recorder(const RecorderOptions& options, Tell tell)
      : options_(options), tell_(tell), destination_(options.path) {
    if (!options.control.empty()) control_.emplace(options.control);
    const uint64_t descriptor_limit = host::raise_descriptor_limit();
    std::optional<host::Task> task;
    if (!options.command.empty()) {
      workload_.emplace(options.command, descriptor_limit);
      task = {workload_->pid(), workload_->pid(), "hotline-exec"};
    }
    small_pages_.emplace();

    SamplingOptions sampling = options.sampling;
    sampling.starts_enabled = options.delay_milliseconds == 0;
    if (auto gpu = open_gpu_load(options.gpu)) sources_.push_back(std::move(gpu));
    auto names = std::make_unique<NameCollector>();
    sampler_.emplace(system_, sampling, task, [&] { names->expect_kernel(); });
    sink_.emplace(system_, sampling, sampler_->events(), options.compression, destination_,
                  std::move(names));
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { sampler_->stop(); }

  RecorderResult run() {
    for (const std::string& remark : sampler_->remarks()) tell_(remark);
    sampler_->start(*sink_, sources_);
    started_at_ = host::now(CLOCK_MONOTONIC);
    if (workload_) workload_->release();
    destination_.publish();

    RecorderResult result;
    try {
      while (keep_sampling()) continue;
      result.length = host::now(CLOCK_MONOTONIC) - started_at_;
      sampler_->finish();
    } catch (const ClosedPipe&) {
      throw;
    } catch (const Error& error) {
      sampler_->stop();
      result.is_whole = false;
      tell_(fmt::format("{}; the recording ends here", error.what()));
    }
    if (workload_) result.workload = await_workload();
    if (workload_ && !has_ended_workload_) result.exit_status = result.workload->status;
    if (!result.is_whole && result.exit_status == 0) result.exit_status = 1;
    result.totals = sink_->totals();
    result.misses_kernel_time = result.workload && misses_kernel_time(*result.workload);
    return result;
  }

 private:
  bool keep_sampling() {
    std::array<pollfd, 3> ready = {{{signals_.descriptor(), POLLIN, 0},
                                    {workload_ ? workload_->exit_descriptor() : -1, POLLIN, 0},
                                    {control_ ? control_->descriptor() : -1, POLLIN, 0}}};
    sampler_->pump(ready);
    const auto& [signal, workload_exit, command] = ready;
    if (signal.revents != 0 || workload_exit.revents != 0) return false;
    if (command.revents != 0 && !obey_control()) return false;

    const Time elapsed = host::now(CLOCK_MONOTONIC) - started_at_;
    if (is_delayed_ &&
        std::cmp_greater_equal(elapsed / kNanosPerMillisecond, options_.delay_milliseconds)) {
      is_delayed_ = false;
      sampler_->set_enabled(true);
    }
    const host::Target& target = options_.sampling.target;
    if (!target.has_tasks() || elapsed < next_target_check_) return true;
    next_target_check_ = elapsed + kTargetCheckInterval;
    if (host::target_is_running(system_, target)) return true;
    end_workload();
    return false;
  }

  bool misses_kernel_time(const host::WorkloadExit& workload) const {
    constexpr Time kNotable = 20 * kNanosPerMillisecond;
    return workload.system_nanos > std::max(kNotable, workload.user_nanos / 20) &&
           !host::Permissions::read(system_).allows(host::Privilege::Kernel);
  }

  // False after "stop".
  bool obey_control() {
    using Kind = host::ControlCommand::Kind;
    while (const std::optional<host::ControlCommand> command = control_->next()) {
      if (command->kind == Kind::Unknown) {
        tell_(
            fmt::format("--control: '{}' is not enable, disable, stop or ping", command->argument));
      }
      if (command->kind == Kind::Enable || command->kind == Kind::Disable) {
        is_delayed_ = false;
        if (!sampler_->set_enabled(command->kind == Kind::Enable, command->argument)) {
          tell_(fmt::format("--control: no event is called '{}'", command->argument));
        }
      }
      control_->acknowledge();
      if (command->kind == Kind::Stop) {
        end_workload();
        return false;
      }
    }
    return true;
  }

  void end_workload() {
    if (workload_) workload_->send(SIGTERM);
    has_ended_workload_ = true;
  }

  // The file is finished by now. The first signal is the workload's to handle; a second kills it.
  host::WorkloadExit await_workload() {
    for (bool is_first = true;;) {
      std::array<pollfd, 2> ready = {
          {{workload_->exit_descriptor(), POLLIN, 0}, {signals_.descriptor(), POLLIN, 0}}};
      ::poll(ready.data(), ready.size(), -1);
      if (ready[0].revents != 0) return workload_->wait();
      const std::optional<host::StopSignal> signal = signals_.take();
      if (!signal) continue;
      // A terminal that hangs up tells only the leader of its session.
      const bool has_had_it = signal->from_terminal && signal->number == SIGINT;
      if (!is_first || !has_had_it) workload_->send(is_first ? signal->number : SIGKILL);
      is_first = false;
    }
  }

  const RecorderOptions& options_;
  Tell tell_;
  host::System system_;
  perfdata::Destination destination_;
  std::optional<host::Control> control_;
  host::StopSignals signals_;
  std::optional<host::Workload> workload_;
  std::optional<SmallPages> small_pages_;
  SeriesSources sources_;
  std::optional<Sampler> sampler_;
  std::optional<FileSink> sink_;

  Time started_at_ = 0;
  Time next_target_check_ = 0;
  bool is_delayed_ = options_.delay_milliseconds > 0;
  bool has_ended_workload_ = false;
};

}  // namespace

RecorderResult record(const RecorderOptions& options, Tell tell_user) {
  if (options.delay_milliseconds < 0 && options.control.empty()) {
    fail_usage("-D -1 needs --control, or nothing would be recorded");
  }
  return Recorder(options, tell_user).run();
}

}  // namespace hotline::capture
