#include "analysis/event_sets.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"

namespace hotline::analysis {
namespace {

// "cpu_core/cycles/P" becomes "cycles:P". Names on other PMUs than those of cores stay.
std::string without_core_pmu(const std::string& name) {
  const bool on_core =
      name.starts_with("cpu_") || name.starts_with("armv") || name.starts_with("apple_");
  const size_t open = name.find('/');
  const size_t close = name.rfind('/');
  if (!on_core || open == close) return name;
  std::string_view modifiers = std::string_view(name).substr(close + 1);
  if (modifiers.starts_with(':')) modifiers.remove_prefix(1);
  return fmt::format("{}{}{}", name.substr(open + 1, close - open - 1),
                     modifiers.empty() ? "" : ":", modifiers);
}

}  // namespace

std::vector<EventSet> event_sets(const Selection& selection) {
  return event_sets(selection.profile(), weigh_events(selection));
}

std::vector<EventSet> event_sets(const Profile& profile,
                                 const Table<EventId, EventWeight>& weights) {
  std::vector<EventSet> sets;
  std::map<std::string_view, size_t> namesakes;
  std::map<std::pair<std::string, size_t>, size_t> places;
  for (const EventId id : profile.events.ids()) {
    if (weights[id].in_scope.samples == 0) continue;
    const Event& event = profile.events[id];
    // Two events of one name count the same things twice, so they never share a set.
    const auto [place, is_new] =
        places.try_emplace({without_core_pmu(event.name), namesakes[event.name]++}, sets.size());
    if (is_new) {
      sets.push_back({event.name, {id}, weights[id].in_scope});
      continue;
    }
    EventSet& set = sets[place->second];
    set.name = place->first.first;
    set.events.push_back(id);
    set.weight += weights[id].in_scope;
  }
  for (EventSet& set : sets) {
    std::ranges::stable_sort(set.events, std::greater(),
                             [&](EventId member) { return weights[member].in_scope.samples; });
  }
  std::ranges::stable_partition(
      sets, [&](const EventSet& set) { return !profile.events[set.events[0]].is_waiting; });
  return sets;
}

std::vector<EventId> events_called(const Profile& profile, std::string_view name) {
  std::vector<EventId> exact;
  std::vector<EventId> near;
  std::vector<std::string_view> known;
  for (const EventId id : profile.events.ids()) {
    const std::string& own = profile.events[id].name;
    const std::string plain = without_core_pmu(own);
    if (own == name || plain == name) exact.push_back(id);
    if (plain.substr(0, plain.find_first_of(":/")) == name) near.push_back(id);
    known.emplace_back(own);
  }
  if (exact.empty() && near.empty()) {
    fail_usage("the recording has no event '{}', only {}", name, fmt::join(known, ", "));
  }
  return exact.empty() ? near : exact;
}

}  // namespace hotline::analysis
