#include "base/lost_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "base/file.h"
#include "base/output.h"
#include "base/words.h"

namespace hotline {
namespace {

// A handler has no argument through which to reach it.
std::atomic<void (*)()> restore_before_exit = nullptr;

// A line is START-END MODE OFFSET DEVICE INODE PATH.
std::string file_mapped_at(uintptr_t address) {
  const std::string maps = read_small_file("/proc/self/maps").value_or("");
  for (const std::string_view line : split_words(maps, "\n")) {
    const size_t dash = line.find('-');
    const size_t path = line.find('/');
    const auto start = parse_number<uintptr_t>(line.substr(0, dash), 16);
    const auto end = parse_number<uintptr_t>(line.substr(dash + 1, line.find(' ') - dash - 1), 16);
    if (start <= address && address < end && path != std::string_view::npos) {
      return std::string(line.substr(path));
    }
  }
  return "a file";
}

// The signal comes from this thread's own read of a file's bytes, so never from within malloc or
// stdio, and both may be used.
void exit_with_cause(int number, siginfo_t* fault, void* /*context*/) {
  static std::mutex first_thread;
  first_thread.lock();
  if (const auto restore = restore_before_exit.load()) restore();
  if (fault->si_code != BUS_ADRERR) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  tell_user(fmt::format("{} shrank, or its disk failed, while it was being read",
                        file_mapped_at(reinterpret_cast<uintptr_t>(fault->si_addr))));
  ::_exit(1);
}

void map_zeros(int number, siginfo_t* fault, void* context) {
  const auto page = static_cast<uintptr_t>(::getpagesize());
  void* const start = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(fault->si_addr) & -page);
  if (fault->si_code != BUS_ADRERR ||
      ::mmap(start, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != start) {
    exit_with_cause(number, fault, context);
  }
}

void handle_with(void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = handler;
  ::sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

void exit_on_lost_pages() { handle_with(exit_with_cause); }

void read_lost_pages_as_zeros() { handle_with(map_zeros); }

void before_exit_on_lost_pages(void (*restore)()) { restore_before_exit = restore; }

}  // namespace hotline
