// The names of the events that a machine has, for `list` and for suggestions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/system.h"

namespace hotline::events {

struct Tracepoint {
  std::string name;  // "sched:sched_switch"
  std::string folder;
};

// `pattern` is SYSTEM:NAME, with shell wildcards in either. None if tracefs cannot be read.
std::vector<Tracepoint> match_tracepoints(const host::System& system, std::string_view pattern);

// The PMUs that a name stands for: itself, those that it matches as a wildcard, or the numbered
// boxes of one kind ("imc" for uncore_imc_0 and uncore_imc_1).
std::vector<std::string> match_pmus(const host::System& system, std::string_view name);

bool matches_wildcard(std::string_view pattern, std::string_view text);

// "; did you mean ...?" among all the events of the machine, or "".
std::string suggest_event(const host::System& system, std::string_view typed);

}  // namespace hotline::events
