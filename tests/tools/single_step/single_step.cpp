// usage: single_step PROGRAM [ARGUMENT...]
// Runs a program one instruction at a time, from its first breakpoint instruction to its second.
// Prints its memory map, an empty line, and the address of each instruction that it reached.
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/output.h"

namespace {

using namespace hotline;

siginfo_t wait_for_trap(pid_t child) {
  int status = 0;
  if (::waitpid(child, &status, 0) != child || !WIFSTOPPED(status) || WSTOPSIG(status) != SIGTRAP) {
    fail("the program ended, or got a signal, before its second breakpoint");
  }
  siginfo_t trap{};
  ::ptrace(PTRACE_GETSIGINFO, child, nullptr, &trap);
  return trap;
}

void trace(char** command) {
  const pid_t child = ::fork();
  if (child < 0) fail_errno("cannot start", command[0]);
  if (child == 0) {
    if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) ::execv(command[0], command);
    ::_exit(1);
  }
  wait_for_trap(child);
  ::ptrace(PTRACE_SETOPTIONS, child, nullptr, PTRACE_O_EXITKILL);
  ::ptrace(PTRACE_CONT, child, nullptr, nullptr);
  wait_for_trap(child);

  Output out = Output::standard();
  out.put(read_small_file(fmt::format("/proc/{}/maps", child)).value());
  out.put('\n');
  while (true) {
    ::ptrace(PTRACE_SINGLESTEP, child, nullptr, nullptr);
    const siginfo_t trap = wait_for_trap(child);
    if (trap.si_code == SI_KERNEL) break;
    out.hex(reinterpret_cast<uintptr_t>(trap.si_addr));
    out.put('\n');
  }
  out.finish();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) fail_usage("usage: single_step PROGRAM [ARGUMENT...]");
    trace(argv + 1);
    return 0;
  } catch (const Error& error) {
    tell_user(error.what());
    return 1;
  }
}
