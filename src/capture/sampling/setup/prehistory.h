// The kernel reports only changes. These make up the records of what was there before sampling
// began, from /proc and /sys, with the time 0.
#pragma once

#include <span>

#include "capture/sampling/draining/batch.h"
#include "host/system.h"
#include "host/target.h"

namespace hotline::capture {

// 0 if the kernel hides its addresses from this user.
uint64_t address_of_kernel_text(const host::System& system);

void add_kernel_mappings(const host::System& system, Batch& batch);
void add_task_name(const host::Task& task, Batch& batch);
// Their names, and the mappings of their processes.
void add_running_tasks(const host::System& system, std::span<const host::Task> tasks,
                       bool with_data_mappings, Batch& batch);
// A switch off the CPU at `now` for each of them that is asleep.
void add_sleeping_tasks(const host::System& system, std::span<const host::Task> tasks, Time now,
                        Batch& batch);

}  // namespace hotline::capture
