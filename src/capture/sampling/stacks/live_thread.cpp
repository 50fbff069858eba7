#include "capture/sampling/stacks/live_thread.h"

#include <fmt/core.h>
#include <sys/uio.h>

#include <algorithm>

#include "base/file.h"
#include "symbols/text_fields.h"

namespace hotline::capture {

size_t read_live_memory(int32_t tid, uint64_t address, size_t size, std::vector<std::byte>& out) {
  const size_t before = out.size();
  out.resize(before + size);
  const iovec here{out.data() + before, size};
  const iovec there{reinterpret_cast<void*>(address), size};
  out.resize(before + std::max<ssize_t>(0, ::process_vm_readv(tid, &here, 1, &there, 1, 0)));
  return out.size() - before;
}

// The file says "running", or ends with the stack pointer and the program counter.
std::optional<SleepingPlace> find_sleeping_place(TaskIds task) {
  const std::string text =
      read_small_file(fmt::format("/proc/{}/task/{}/syscall", task.pid, task.tid)).value_or("");
  std::vector<std::string_view> words = split_words(text, " \n");
  if (words.size() < 3) return std::nullopt;
  const auto stack_pointer = symbols::take_hex(words[words.size() - 2]);
  const auto program_counter = symbols::take_hex(words.back());
  if (!stack_pointer || !program_counter) return std::nullopt;
  return SleepingPlace{*stack_pointer, *program_counter};
}

}  // namespace hotline::capture
