#include "events/event_parser.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "base/words.h"
#include "events/catalog.h"
#include "events/groups.h"
#include "events/terms.h"
#include "events/vendor_events.h"
#include "host/perf_event.h"
#include "host/tracefs.h"

namespace hotline::events {
namespace {

constexpr double kMillisPerNano = 1e-6;

EventSpec event_on(const host::Pmu& pmu, std::string name) {
  EventSpec event{.name = std::move(name), .pmu = pmu.name(), .cpus = pmu.cpus()};
  event.is_uncore = pmu.is_uncore();
  event.attr.type = pmu.type();
  return event;
}

// "cycles:u" becomes "cpu_atom/cycles/u".
std::string name_on_core(const host::Pmu& pmu, const EventSyntax& syntax) {
  return fmt::format("{}/{}/{}", pmu.name(), syntax.head, syntax.modifiers);
}

void apply_generic(EventSpec& event, const GenericEvent& generic, const host::Pmu* kind_of_core) {
  event.attr.type = generic.type;
  event.attr.config = generic.config;
  event.tool = generic.tool;
  if (event.tool != Tool::None) event.unit = "ns";
  if (is_clock(event.attr)) {
    event.unit = "msec";
    event.scale = kMillisPerNano;
  }
  if (kind_of_core == nullptr) return;
  if (generic.type == PERF_TYPE_RAW) {
    event.attr.type = kind_of_core->type();
  } else {
    event.attr.config |= uint64_t{kind_of_core->type()} << PERF_PMU_TYPE_SHIFT;
  }
}

void apply_alias(EventSpec& event, const host::Pmu& pmu, const host::PmuAlias& alias,
                 std::span<const Term> terms) {
  for (const std::string_view term : split_words(alias.terms, ",")) {
    const std::string_view name = term.substr(0, term.find('='));
    if (term.ends_with("=?") && std::ranges::find(terms, name, &Term::name) == terms.end()) {
      fail_usage("'{}' needs a value for the term '{}'", event.name, name);
    }
  }
  pmu.apply(event.attr, alias);
  event.unit = alias.unit;
  event.scale = alias.scale;
  event.per_package = alias.per_package;
  event.snapshot = alias.snapshot;
}

}  // namespace

void EventParser::parse(std::string_view text, std::vector<EventSpec>& events) {
  for (const GroupSyntax& group : parse_event_list(text)) {
    std::vector<Events> members;
    for (const EventSyntax& syntax : group.events) {
      members.push_back(resolve(syntax));
      if (std::ranges::count(members.back(), core_kind_, &EventSpec::pmu) > 0) {
        std::erase_if(members.back(), [this](const EventSpec& e) { return e.pmu != core_kind_; });
      }
      for (EventSpec& event : members.back()) {
        apply_modifiers(event, syntax.modifiers + std::string(group.modifiers));
        event.typed = syntax.text;
      }
    }
    append_group(group, std::move(members), events);
  }
}

bool EventParser::knows(std::string_view text) {
  Events events;
  try {
    parse(text, events);
  } catch (const Error&) {
    return false;
  }
  return true;
}

void EventParser::define(std::string_view name, DefinedEvent event) {
  defined_.emplace(lower_case(name), std::move(event));
}

void EventParser::keep_to_core_kind(std::string_view kind) {
  for (const host::Pmu& pmu : core_pmus()) {
    if (pmu.name() == kind || pmu.name() == fmt::format("cpu_{}", kind)) core_kind_ = pmu.name();
  }
  if (core_kind_.empty()) fail_usage("this machine has no kind of core named '{}'", kind);
}

const std::vector<host::Pmu>& EventParser::core_pmus() {
  if (!core_pmus_) core_pmus_ = host::Pmu::cores(system_);
  return *core_pmus_;
}

EventParser::Events EventParser::resolve(const EventSyntax& syntax) {
  if (syntax.head.starts_with("mem:")) {
    EventSpec event{.name = std::string(syntax.text)};
    apply_breakpoint(event, syntax.head);
    apply_terms(event, syntax.terms, nullptr);
    return {event};
  }
  if (syntax.has_slashes) {
    const std::vector<std::string> pmus = match_pmus(system_, syntax.head);
    if (!pmus.empty()) return resolve_on_pmus(syntax, pmus);
  }
  if (const auto generic = find_generic_event(syntax.head))
    return resolve_generic(syntax, *generic);
  if (const auto raw = parse_raw_config(syntax.head)) {
    return resolve_generic(syntax, {.type = PERF_TYPE_RAW, .config = *raw});
  }
  Events events = resolve_alias(syntax);
  if (events.empty()) events = resolve_tracepoints(syntax);
  if (events.empty()) events = resolve_vendor(syntax);
  if (events.empty()) refuse(syntax);
  return events;
}

EventParser::Events EventParser::resolve_generic(const EventSyntax& syntax,
                                                 const GenericEvent& generic) {
  Events events;
  if (generic.type != PERF_TYPE_SOFTWARE && core_pmus().size() > 1) {
    for (const host::Pmu& pmu : core_pmus()) {
      apply_generic(events.emplace_back(event_on(pmu, name_on_core(pmu, syntax))), generic, &pmu);
    }
  } else {
    apply_generic(events.emplace_back(EventSpec{.name = std::string(syntax.text)}), generic,
                  nullptr);
  }
  for (EventSpec& event : events) apply_terms(event, syntax.terms, nullptr);
  return events;
}

std::optional<host::PmuAlias> EventParser::find_alias(const host::Pmu& pmu,
                                                      std::string_view name) const {
  if (auto alias = pmu.alias(name)) return alias;
  const auto [first, last] = defined_.equal_range(lower_case(name));
  for (const auto& [key, event] : std::ranges::subrange(first, last)) {
    const bool applies = event.pmu.empty()
                             ? pmu.is_core()
                             : std::ranges::count(match_pmus(system_, event.pmu), pmu.name()) > 0;
    if (applies) return event.alias;
  }
  return std::nullopt;
}

EventParser::Events EventParser::resolve_on_pmus(const EventSyntax& syntax,
                                                 std::span<const std::string> pmus) {
  Events events;
  std::string refusal = fmt::format("cannot read the PMU '{}'", syntax.head);
  for (const std::string& name : pmus) {
    const auto pmu = host::Pmu::find(system_, name);
    if (!pmu) continue;
    EventSpec event = event_on(*pmu, std::string(syntax.text));
    std::vector<Term> rest;
    for (const Term& term : syntax.terms) {
      const std::string_view word = term.name == "event" ? term.value.value_or("")
                                    : term.value         ? ""
                                                         : term.name;
      const auto generic = find_generic_event(word);
      const bool generic_fits =
          generic && (generic->type == PERF_TYPE_SOFTWARE ? pmu->type() == PERF_TYPE_SOFTWARE
                                                          : pmu->is_core());
      if (generic_fits) {
        apply_generic(event, *generic, pmu->is_core() && core_pmus().size() > 1 ? &*pmu : nullptr);
      } else if (const auto alias = word.empty() ? std::nullopt : find_alias(*pmu, word)) {
        apply_alias(event, *pmu, *alias, syntax.terms);
      } else {
        rest.push_back(term);
      }
    }
    // A wildcard may match PMUs that lack the event.
    try {
      apply_terms(event, rest, &*pmu);
      events.push_back(std::move(event));
    } catch (const UsageError& error) {
      refusal = error.what();
    }
  }
  if (events.empty()) throw UsageError(refusal);
  return events;
}

EventParser::Events EventParser::resolve_alias(const EventSyntax& syntax) {
  Events events;
  if (syntax.head.find(':') != std::string_view::npos) return events;
  for (const std::string& name : host::Pmu::names(system_)) {
    const auto pmu = host::Pmu::find(system_, name);
    const auto alias = pmu ? find_alias(*pmu, syntax.head) : std::nullopt;
    if (!alias) continue;
    const bool hybrid = pmu->is_core() && core_pmus().size() > 1;
    EventSpec event =
        event_on(*pmu, hybrid ? name_on_core(*pmu, syntax) : std::string(syntax.text));
    apply_alias(event, *pmu, *alias, syntax.terms);
    apply_terms(event, syntax.terms, &*pmu);
    events.insert(name == "cpu_core" ? events.begin() : events.end(), std::move(event));
  }
  return events;
}

EventParser::Events EventParser::resolve_tracepoints(const EventSyntax& syntax) const {
  Events events;
  for (const Tracepoint& tracepoint : match_tracepoints(system_, syntax.head)) {
    const auto id = system_.number(tracepoint.folder + "/id");
    if (!id) fail("cannot read {}: {}", tracepoint.name, host::explain_missing_tracefs(system_));
    EventSpec& event = events.emplace_back();
    event.name = with_modifiers(tracepoint.name, syntax.modifiers);
    event.attr.type = PERF_TYPE_TRACEPOINT;
    event.attr.config = *id;
    apply_terms(event, syntax.terms, nullptr);
  }
  return events;
}

EventParser::Events EventParser::resolve_vendor(const EventSyntax& syntax) const {
  const auto encoding = encode_vendor_event(syntax.head);
  if (!encoding) return {};
  EventSpec event{.name = std::string(syntax.text)};
  std::optional<host::Pmu> owner;
  for (const std::string& name : host::Pmu::names(system_)) {
    auto pmu = host::Pmu::find(system_, name);
    if (pmu && pmu->type() == encoding->type) owner = std::move(pmu);
  }
  if (owner) event = event_on(*owner, event.name);
  event.attr.type = encoding->type;
  event.attr.config = encoding->config;
  event.attr.config1 = encoding->config1;
  event.attr.config2 = encoding->config2;
  apply_terms(event, syntax.terms, owner ? &*owner : nullptr);
  return {event};
}

void EventParser::refuse(const EventSyntax& syntax) const {
  const std::string_view head = syntax.head;
  const size_t colon = head.find(':');
  if (colon != std::string_view::npos && find_generic_event(head.substr(0, colon))) {
    fail_usage("'{}' in '{}' is not a modifier", head.substr(colon + 1), syntax.text);
  }
  if (colon != std::string_view::npos && head.find("::") == std::string_view::npos &&
      !host::find_tracefs(system_)) {
    fail("cannot look up '{}': {}", head, host::explain_missing_tracefs(system_));
  }
  const bool names_cores = syntax.has_slashes ? head == "cpu" || head.starts_with("cpu_")
                                              : head.find('.') != std::string_view::npos;
  if (names_cores && host::Pmu::cores(system_).empty()) {
    fail_usage("unknown event '{}': {}", syntax.text, host::kWithoutCounters);
  }
  std::string hint;
  if (syntax.has_slashes) {
    const std::vector<std::string> pmus = host::Pmu::names(system_);
    hint = suggest_nearest(head, std::vector<std::string_view>(pmus.begin(), pmus.end()));
  }
  if (hint.empty()) hint = suggest_event(system_, head);
  fail_usage("unknown {} '{}'{}", syntax.has_slashes ? "PMU or event" : "event", head,
             hint.empty() ? "; see hotline list" : hint);
}

}  // namespace hotline::events
