// Everything that `stat -e` and `stat -M` take on this machine.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "events/metric_tables.h"
#include "host/system.h"

namespace hotline::events {

struct ListedEvent {
  std::string name;
  std::string other_name;
  std::string_view kind;  // As `list` takes it: "hw", "tracepoint".
  std::string pmu;
  std::string encoding;  // An alias's terms, or a metric's expression.
  std::string unit;
  std::string description;
};

struct Listing {
  std::vector<ListedEvent> events;
  std::vector<std::string> notes;  // What could not be listed, and why.
};

// Each word is a kind, or a part of a name, or a pattern with wildcards. With none, all is listed.
// Hardware and cache events are listed only if they can be opened.
Listing list_events(const host::System& system, const MetricTables& tables,
                    std::span<const std::string> words);

}  // namespace hotline::events
