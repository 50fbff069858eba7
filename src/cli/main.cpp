#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "base/lost_pages.h"
#include "base/memory_limits.h"
#include "base/pages.h"
#include "cli/command.h"
#include "cli/process_setup.h"

#ifdef HOTLINE_SANITIZE
// A report must not pass for a refusal, whose status is 1. ASan keeps its own operator new.
extern "C" const char* __asan_default_options() { return "exitcode=99"; }
#else
// Large tables are touched at random and only briefly, so page faults and TLB misses would be most
// of their cost. malloc asks for huge pages only if the environment tells it to.
void* operator new(std::size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  hotline::prefer_huge_pages(block, size);
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
#endif

int main(int argc, char** argv) {
  hotline::cli::set_up_process();
  hotline::exit_on_lost_pages();
  // Each of malloc's arenas takes 64 MB of addresses, however little it holds.
  if (const uint64_t limit = hotline::address_space_limit(); limit != UINT64_MAX) {
    ::mallopt(M_ARENA_MAX, static_cast<int>(std::min<uint64_t>(limit >> 30, 64) + 1));
  }
  return hotline::cli::run_command_line(std::vector<std::string>(argv + 1, argv + argc));
}
