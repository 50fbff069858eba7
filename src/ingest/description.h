// What a recording's header says, in the terms of a Profile.
#pragma once

#include "perfdata/recording.h"
#include "profile/profile.h"

namespace hotline::ingest {

// An event's id is its index among the recording's attributes.
Table<EventId, Event> describe_events(const perfdata::Recording& recording);

// For a live recording, whose events all have names.
Event describe_event(const perfdata::Attribute& attribute);

Origin describe_origin(const perfdata::Recording& recording);

// Where an event's samples keep the user part of their stacks.
enum class UserStack : uint8_t { None, Callchain, BranchRecords, Memory };

UserStack user_stack_of(const perf_event_attr& attr);

// perf's name for time spent off the CPU, which our recorder uses too.
inline bool names_waiting(std::string_view event) { return event.starts_with("offcpu-time"); }

}  // namespace hotline::ingest
