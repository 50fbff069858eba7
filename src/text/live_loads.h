// What `top --stdio` prints above each table: the load of the machine and of its busiest processes.
#pragma once

#include "analysis/browsing/loads.h"
#include "base/text_buffer.h"

namespace hotline::text {

void write_live_loads(const analysis::LiveLoads& loads, size_t most_processes, TextBuffer& out);

}  // namespace hotline::text
