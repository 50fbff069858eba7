// Events as people think of them. A hybrid CPU records `cycles` as one event for each kind of
// core, such as cpu_core/cycles/ and cpu_atom/cycles/; together they are one profile.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/filter.h"

namespace hotline::analysis {

struct EventSet {
  std::string name;             // The event's own, or "cycles:P" for several.
  std::vector<EventId> events;  // For Filter::events. The one with most samples comes first.
  Weight weight;                // In the selection's scope.
};

// The sets that have samples in scope, in the recording's order, but with waiting last. A view
// that shows one profile opens on the first.
std::vector<EventSet> event_sets(const Selection& selection);
std::vector<EventSet> event_sets(const Profile& profile,
                                 const Table<EventId, EventWeight>& weights);

// The events that `name` stands for: an event's or a set's name, with or without modifiers.
// Throws a UsageError that lists the choices.
std::vector<EventId> events_called(const Profile& profile, std::string_view name);

}  // namespace hotline::analysis
