#include "events/listing.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>

#include "base/error.h"
#include "base/words.h"
#include "events/catalog.h"
#include "events/vendor_events.h"
#include "host/perf_event.h"
#include "host/tracefs.h"

namespace hotline::events {
namespace {

constexpr auto kKinds = std::to_array<std::string_view>(
    {"hw", "sw", "cache", "tool", "pmu", "pfm", "tracepoint", "metric", "metricgroup"});

std::string_view kind_named(std::string_view word) {
  if (word == "hardware") return "hw";
  if (word == "software") return "sw";
  if (word == "hwcache") return "cache";
  if (word == "metrics" || word == "metricgroups") word.remove_suffix(1);
  const auto* const found = std::ranges::find(kKinds, word);
  return found == kKinds.end() ? "" : *found;
}

class Lister {
 public:
  Lister(const host::System& system, std::span<const std::string> words)
      : system_(system), parser_(system), takes_all_(words.empty()) {
    for (const std::string& word : words) {
      if (!kind_named(word).empty()) {
        kinds_.push_back(kind_named(word));
      } else {
        patterns_.push_back(word.find_first_of("*?[") == std::string::npos ? "*" + word + "*"
                                                                           : word);
      }
    }
  }

  Listing list(const MetricTables& tables) {
    add_generic_events();
    if (may_want("pmu")) add_aliases(tables);
    if (may_want("pfm")) {
      for (const VendorEvent& event : vendor_events()) {
        add({.name = event.name,
             .kind = "pfm",
             .pmu = event.pmu,
             .description = event.description});
      }
    }
    if (may_want("tracepoint")) add_tracepoints();
    add_metrics(tables);
    return std::move(listing_);
  }

 private:
  bool is_asked_for(std::string_view kind) const {
    return takes_all_ || std::ranges::count(kinds_, kind) > 0;
  }
  bool may_want(std::string_view kind) const { return is_asked_for(kind) || !patterns_.empty(); }

  bool wants(const ListedEvent& event) const {
    return is_asked_for(event.kind) ||
           std::ranges::any_of(patterns_, [&](const std::string& pattern) {
             return matches_wildcard(pattern, event.name) ||
                    matches_wildcard(pattern, event.other_name);
           });
  }

  void add(ListedEvent event) {
    if (wants(event)) listing_.events.push_back(std::move(event));
  }

  void note(const std::string& text) {
    if (std::ranges::count(listing_.notes, text) == 0) listing_.notes.push_back(text);
  }

  bool can_open(const ListedEvent& listed) {
    std::vector<EventSpec> events;
    parser_.parse(listed.name + ":u", events);
    return std::ranges::any_of(events, [&](EventSpec& event) {
      event.attr.disabled = 1;
      const host::EventScope self{.tid = 0};
      if (host::open_perf_event(event.attr, self)) return true;
      const int error = errno;
      if (is_asked_for(listed.kind) &&
          (!host::means_unsupported(error) || parser_.core_pmus().empty())) {
        note("hardware events are left out: " +
             host::explain_open_failure(system_, event.attr, self, error));
      }
      return false;
    });
  }

  void add_generic_events() {
    for (const GenericEvent& event : generic_events()) {
      ListedEvent listed{event.name, std::string(event.other_name),
                         event.tool == Tool::None ? "sw" : "tool"};
      if (event.type != PERF_TYPE_SOFTWARE)
        listed.kind = event.type == PERF_TYPE_HARDWARE ? "hw" : "cache";
      if (wants(listed) && (event.type == PERF_TYPE_SOFTWARE || can_open(listed)))
        add(std::move(listed));
    }
  }

  void add_aliases(const MetricTables& tables) {
    for (const std::string& name : host::Pmu::names(system_)) {
      const auto pmu = host::Pmu::find(system_, name);
      if (!pmu) continue;
      for (const std::string& event : pmu->alias_names()) {
        const host::PmuAlias alias = pmu->alias(event).value_or(host::PmuAlias());
        add({fmt::format("{}/{}/", name, event), "", "pmu", name, alias.terms, alias.unit});
      }
    }
    for (const auto& [name, description, event] : tables.events) {
      add({name, "", "pmu", event.pmu, event.alias.terms, event.alias.unit, description});
    }
  }

  void add_tracepoints() {
    if (!host::find_tracefs(system_) && is_asked_for("tracepoint")) {
      note("tracepoints are left out: " + host::explain_missing_tracefs(system_));
    }
    for (const Tracepoint& event : match_tracepoints(system_, "*:*"))
      add({event.name, "", "tracepoint"});
  }

  void add_metrics(const MetricTables& tables) {
    std::map<std::string_view, std::string> members;
    for (const MetricDefinition& metric : tables.metrics) {
      if (metric.takes_units && metric.groups.empty()) continue;  // A step in other metrics.
      add({metric.name, "", "metric", metric.pmu, metric.expression, metric.unit,
           metric.description});
      for (const std::string_view group : split_words(metric.groups, ";")) {
        members[group] += (members[group].empty() ? "" : ", ") + metric.name;
      }
    }
    for (const auto& [group, names] : members) {
      add({.name = std::string(group), .kind = "metricgroup", .description = names});
    }
  }

  const host::System& system_;
  EventParser parser_;
  bool takes_all_;
  std::vector<std::string_view> kinds_;
  std::vector<std::string> patterns_;
  Listing listing_;
};

}  // namespace

Listing list_events(const host::System& system, const MetricTables& tables,
                    std::span<const std::string> words) {
  return Lister(system, words).list(tables);
}

}  // namespace hotline::events
