#include "analysis/annotation/choice.h"

#include "base/parallel.h"

namespace hotline::analysis {

std::vector<std::vector<EventSet>> events_by_listing(const Selection& selection, bool together) {
  const auto& events = selection.profile().events;
  std::vector<std::vector<EventSet>> listings;
  EventId open_group = EventId::none();
  for (EventSet& set : event_sets(selection)) {
    const Event& event = events[set.events.front()];
    if (event.is_waiting && !listings.empty()) continue;
    const bool joins = together || (open_group.valid() && event.group_leader == open_group);
    if (listings.empty() || !joins) listings.emplace_back();
    open_group = event.group_leader;
    listings.back().push_back(std::move(set));
  }
  return listings;
}

std::vector<FunctionId> functions_in_focus(const Profile& profile, const Filter& filter) {
  const Selection focus(profile, {.dsos = filter.dsos, .symbols = filter.symbols});
  std::vector<FunctionId> functions;
  for (const LocationId id : profile.locations.ids()) {
    if (focus.has_location(id)) functions.push_back(profile.locations[id].function);
  }
  std::ranges::sort(functions);
  functions.erase(std::ranges::unique(functions).begin(), functions.end());
  return functions;
}

FunctionChoice choose_functions(const Profile& profile, const Annotator& annotator,
                                const ChoiceLimits& limits) {
  std::vector<FunctionId> wanted;
  for (const FunctionId function : annotator.hottest()) {
    const double share = annotator.share_of(function);
    if (share < limits.min_percent || (limits.needs_samples && share == 0)) continue;
    if (limits.only.empty() || std::ranges::binary_search(limits.only, function)) {
      wanted.push_back(function);
    }
  }
  std::vector<std::string> problems(wanted.size());
  parallel_for(wanted.size(), [&](size_t i) { problems[i] = annotator.problem_of(wanted[i]); });

  FunctionChoice choice;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (problems[i].empty()) {
      choice.shown.push_back(wanted[i]);
      continue;
    }
    const ModuleId module = profile.functions[wanted[i]].module;
    auto skipped = std::ranges::find(choice.skipped, module, [&](const SkippedCode& code) {
      return profile.functions[code.hottest].module;
    });
    if (skipped == choice.skipped.end()) {
      skipped = choice.skipped.insert(skipped, {wanted[i], std::move(problems[i])});
    }
    skipped->percent += annotator.share_of(wanted[i]);
  }
  return choice;
}

}  // namespace hotline::analysis
