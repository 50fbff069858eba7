// usage: single_step PROGRAM [ARGUMENT...]
// Runs a program one instruction at a time, from its first breakpoint instruction to its second.
// Prints its memory map, an empty line, and the address of each instruction that it reached.
// It stands alone, so that the benchmarks can compile it too.
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

siginfo_t wait_for_trap(pid_t child) {
  int status = 0;
  if (child < 0 || ::waitpid(child, &status, 0) != child || !WIFSTOPPED(status) ||
      WSTOPSIG(status) != SIGTRAP) {
    throw std::runtime_error("the program did not run up to its second breakpoint");
  }
  siginfo_t trap{};
  ::ptrace(PTRACE_GETSIGINFO, child, nullptr, &trap);
  return trap;
}

void trace(char** command) {
  const pid_t child = ::fork();
  if (child == 0) {
    if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) ::execv(command[0], command);
    ::_exit(1);
  }
  wait_for_trap(child);
  ::ptrace(PTRACE_SETOPTIONS, child, nullptr, PTRACE_O_EXITKILL);
  ::ptrace(PTRACE_CONT, child, nullptr, nullptr);
  wait_for_trap(child);

  std::cout << std::ifstream("/proc/" + std::to_string(child) + "/maps").rdbuf() << '\n'
            << std::hex;
  while (true) {
    ::ptrace(PTRACE_SINGLESTEP, child, nullptr, nullptr);
    const siginfo_t trap = wait_for_trap(child);
    if (trap.si_code == SI_KERNEL) return;
    std::cout << reinterpret_cast<uintptr_t>(trap.si_addr) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("usage: single_step PROGRAM [ARGUMENT...]");
    trace(argv + 1);
    return 0;
  } catch (const std::runtime_error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
