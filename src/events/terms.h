// What terms and modifiers do to an event. Every failure is a UsageError.
#pragma once

#include <span>
#include <string_view>

#include "events/event_spec.h"
#include "events/syntax.h"
#include "host/pmu.h"

namespace hotline::events {

// `pmu` gives the terms beyond those that any event takes; it may be null.
void apply_terms(EventSpec& event, std::span<const Term> terms, const host::Pmu* pmu);

// Leaves out each of user code, kernel and hypervisor whose letter (u, k, h) is missing.
void set_levels(EventSpec& event, std::string_view letters);

// All of an event's modifiers at once, with those of its group.
void apply_modifiers(EventSpec& event, std::string_view letters);

// "mem:ADDRESS[/LENGTH][:ACCESS]"
void apply_breakpoint(EventSpec& event, std::string_view text);

// "r1a8" or "r0x1a8"
std::optional<uint64_t> parse_raw_config(std::string_view text);

}  // namespace hotline::events
