// The events whose names mean the same on every machine: hardware, cache, software and tool.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "events/event_spec.h"

namespace hotline::events {

struct GenericEvent {
  std::string name;
  std::string_view other_name;  // May be empty.
  uint32_t type = 0;
  uint64_t config = 0;
  Tool tool = Tool::None;
};

std::vector<GenericEvent> generic_events();

// It also knows the other spellings of cache events, such as "l1d-read-miss".
std::optional<GenericEvent> find_generic_event(std::string_view name);

// The usual name of a generic event, whichever kind of core it is for.
std::optional<std::string> generic_name(const perf_event_attr& attr);

// A name for any attribute, with its modifiers: "cycles:ppp", "raw 0xc4:u". For recordings that
// do not name their events.
std::string name_of(const perf_event_attr& attr);

}  // namespace hotline::events
