// What `--header` prints: the recording's machine, command and events, as comment lines.
#pragma once

#include "base/text_buffer.h"
#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::text {

// `in_full` adds the topology and the caches, as -I does.
void write_header(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                  bool in_full, TextBuffer& out);

}  // namespace hotline::text
