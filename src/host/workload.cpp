#include "host/workload.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <vector>

#include "base/error.h"
#include "host/permissions.h"

namespace hotline::host {
namespace {

uint64_t nanos_of(timeval time) {
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_usec * 1000;
}

// Runs between fork and exec, so it allocates nothing.
[[noreturn]] void wait_and_execute(int channel, char* const* argv, std::optional<uint64_t> limit) {
  if (limit) set_descriptor_limit(*limit);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  char go = 0;
  if (TEMP_FAILURE_RETRY(::read(channel, &go, 1)) == 1) {
    ::execvp(argv[0], argv);
    const int error = errno;
    ::send(channel, &error, sizeof error, MSG_NOSIGNAL);
  }
  ::_exit(127);
}

}  // namespace

Workload::Workload(std::span<const std::string> command, std::optional<uint64_t> descriptor_limit)
    : name_(command.front()) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    fail_errno("cannot start", name_);
  }
  channel_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  // Where our parent left SIGCHLD ignored, the kernel would throw the exit status away.
  std::signal(SIGCHLD, SIG_DFL);
  pid_ = ::fork();
  if (pid_ < 0) fail_errno("cannot start", name_);
  if (pid_ == 0) {
    ::close(ends[0]);
    wait_and_execute(ends[1], argv.data(), descriptor_limit);
  }
  process_ = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)));
  if (!process_) fail_errno("cannot watch", name_);
}

Workload::~Workload() {
  // One that runs gets a moment to clean up.
  if (!channel_ && !exit_) {
    constexpr int kGraceMilliseconds = 1000;
    send(SIGTERM);
    pollfd ended{process_.get(), POLLIN, 0};
    ::poll(&ended, 1, kGraceMilliseconds);
  }
  send(SIGKILL);
  wait();
}

void Workload::release() {
  ::send(channel_.get(), "", 1, MSG_NOSIGNAL);
  int error = 0;
  const ssize_t got = TEMP_FAILURE_RETRY(::read(channel_.get(), &error, sizeof error));
  channel_ = Descriptor();
  if (got <= 0) return;
  errno = error;
  fail_errno("cannot run", name_);
}

void Workload::send(int signal) const {
  if (!exit_) ::kill(pid_, signal);
}

const WorkloadExit& Workload::wait() {
  if (exit_) return *exit_;
  int status = 0;
  rusage usage{};
  TEMP_FAILURE_RETRY(::wait4(pid_, &status, 0, &usage));
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit_ = {.status = signal != 0 ? 128 + signal : WEXITSTATUS(status),
           .signal = signal,
           .user_nanos = nanos_of(usage.ru_utime),
           .system_nanos = nanos_of(usage.ru_stime)};
  return *exit_;
}

}  // namespace hotline::host
