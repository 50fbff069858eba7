// Looks at a thread without stopping it. That takes the right to trace it, which a user has over
// the processes that the recorder started.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "profile/task_events.h"

namespace hotline::capture {

// Appends up to `size` bytes from `address`, and returns how many there were.
size_t read_live_memory(int32_t tid, uint64_t address, size_t size, std::vector<std::byte>& out);

struct SleepingPlace {
  uint64_t stack_pointer = 0;
  uint64_t program_counter = 0;
};

// Nothing unless the thread is asleep.
std::optional<SleepingPlace> find_sleeping_place(TaskIds task);

}  // namespace hotline::capture
