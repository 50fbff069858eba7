// The kernel's rules for which events may share a group.
#pragma once

#include <string_view>
#include <vector>

#include "events/event_spec.h"
#include "events/syntax.h"

namespace hotline::events {

// `members` has what each of the group's names stands for, on one PMU or several.
// A group cannot span kinds of core or uncore boxes, so it becomes one group for each. Its events
// that belong to no such PMU then stand alone.
void append_group(const GroupSyntax& group, std::vector<std::vector<EventSpec>> members,
                  std::vector<EventSpec>& events);

// One of Intel's classes of issue slots, which are counted only in a group that "slots" leads.
bool is_slot_class(std::string_view event);

}  // namespace hotline::events
