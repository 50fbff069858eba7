// Reads the records that tell how processes changed.
#pragma once

#include <optional>

#include "perfdata/format.h"
#include "profile/task_events.h"

namespace hotline::process {

// Empty for a record of any other kind.
std::optional<TaskChange> parse_task_change(perfdata::Record record);

// A BPF program or trampoline that the kernel added, as a mapping whose path is its symbol.
std::optional<Mapped> parse_kernel_symbol(perfdata::Record record);

// The processor's mode, from a record's `misc`.
Privilege privilege_of(uint16_t misc);
// Whose the addresses are that follow a PERF_CONTEXT_* word in a callchain.
Privilege privilege_of_context(uint64_t context);

}  // namespace hotline::process
