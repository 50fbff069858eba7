// What `evlist` prints: a line for each event of a recording.
#pragma once

#include <string>

#include "base/text_buffer.h"
#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::text {

enum class EventDetail : uint8_t { Name, Groups, Rate, Attribute, TraceFields };

void write_event_list(const perfdata::Recording& recording, const Table<EventId, Event>& events,
                      EventDetail detail, TextBuffer& out);

// "NAME{first,second}", where an anonymous group has no NAME.
std::string group_text(const Table<EventId, Event>& events, EventId leader);

}  // namespace hotline::text
