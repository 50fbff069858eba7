// The part of a line that describes a mapping, a fork, a switch and so on, as perf spells it.
#pragma once

#include "base/text_buffer.h"
#include "profile/task_events.h"

namespace hotline::text {

void put_task_change(const TaskChange& change, TextBuffer& out);

}  // namespace hotline::text
