// Turns the text of -e into events, for counting and for sampling alike. A name is looked up among
// the generic events, then the PMUs' aliases, the tracepoints and last libpfm4. One name may give
// several events: one for each kind of core, uncore box or tracepoint that it matches.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "events/event_spec.h"
#include "events/generic_events.h"
#include "events/syntax.h"
#include "host/pmu.h"
#include "host/system.h"

namespace hotline::events {

// An event that a table of the user's defines.
struct DefinedEvent {
  std::string pmu;  // As match_pmus() takes it; empty for the cores.
  host::PmuAlias alias;
};

class EventParser {
 public:
  explicit EventParser(host::System system) : system_(std::move(system)) {}

  // Appends to `events`, to which the indexes in them refer. Throws a UsageError.
  void parse(std::string_view text, std::vector<EventSpec>& events);

  // Whether parse() would take it.
  bool knows(std::string_view text);
  void define(std::string_view name, DefinedEvent event);
  // From now on, a name that several kinds of core have means this kind's: "atom" or "cpu_atom".
  void keep_to_core_kind(std::string_view kind);
  const std::vector<host::Pmu>& core_pmus();

 private:
  using Events = std::vector<EventSpec>;

  Events resolve(const EventSyntax& syntax);
  Events resolve_generic(const EventSyntax& syntax, const GenericEvent& generic);
  Events resolve_on_pmus(const EventSyntax& syntax, std::span<const std::string> pmus);
  Events resolve_alias(const EventSyntax& syntax);
  Events resolve_tracepoints(const EventSyntax& syntax) const;
  Events resolve_vendor(const EventSyntax& syntax) const;
  std::optional<host::PmuAlias> find_alias(const host::Pmu& pmu, std::string_view name) const;
  [[noreturn]] void refuse(const EventSyntax& syntax) const;

  host::System system_;
  std::optional<std::vector<host::Pmu>> core_pmus_;
  std::string core_kind_;
  std::multimap<std::string, DefinedEvent> defined_;  // By name in lower case.
};

}  // namespace hotline::events
