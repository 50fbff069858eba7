// What `report --stats` prints: how many records of each type, and how many samples of each event.
#pragma once

#include "base/text_buffer.h"
#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::text {

void write_record_stats(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                        const Table<EventId, uint64_t>& samples,
                        const Table<EventId, uint64_t>& lost, TextBuffer& out);

}  // namespace hotline::text
