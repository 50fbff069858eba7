#include "analysis/diff/runs.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/event_sets.h"
#include "base/error.h"

namespace hotline::analysis {
namespace {

std::string_view without_modifiers(std::string_view name) {
  const size_t colon = name.rfind(':');
  const bool has_modifiers =
      colon != std::string_view::npos &&
      name.find_first_not_of("ukhHGIpPSDWeb", colon + 1) == std::string_view::npos;
  return has_modifiers ? name.substr(0, colon) : name;
}

// 0 if they measure different things. Both of the kernel's clocks measure time on a CPU.
int likeness(const Event& a, std::string_view name_a, const Event& b, std::string_view name_b) {
  if (name_a == name_b) return 3;
  if (without_modifiers(name_a) == without_modifiers(name_b)) return 2;
  const bool are_times = a.unit == EventUnit::Nanoseconds && b.unit == EventUnit::Nanoseconds;
  return are_times && a.is_waiting == b.is_waiting ? 1 : 0;
}

}  // namespace

ComparedEvent choose_event(Runs& runs, std::span<const std::string> names) {
  ComparedEvent chosen;
  const Event* first = nullptr;
  for (size_t run = 0; run < runs.size(); ++run) {
    const Profile& profile = runs.profiles[run];
    const std::vector<EventSet> sets = event_sets(Selection(profile, runs.filters[run]));
    if (sets.empty()) fail("{} has no samples to compare", names[run]);
    if (sets[0].name == "folded") {
      fail(
          "{} holds folded stacks, which do not tell how many samples a weight stands for, and so "
          "nothing of noise; compare the recordings",
          names[run]);
    }
    if (first == nullptr) {
      first = &profile.events[sets[0].events[0]];
      chosen = {sets[0].name, first->unit};
      for (const EventSet& other : sets | std::views::drop(1))
        chosen.left_out.push_back(other.name);
    }
    const auto score = [&](const EventSet& set) {
      return likeness(*first, chosen.name, profile.events[set.events[0]], set.name);
    };
    const EventSet& best = *std::ranges::max_element(sets, {}, score);
    if (score(best) == 0) {
      fail(
          "{} has samples of {}, and {} of {}; compare recordings of one event, or choose it with "
          "--event",
          names[0], chosen.name, names[run], sets[0].name);
    }
    if (best.name != chosen.name && std::ranges::count(chosen.other_names, best.name) == 0) {
      chosen.other_names.push_back(best.name);
    }
    runs.filters[run].events = best.events;
  }
  return chosen;
}

void unify_code(Profile& profile, const Matching& matching, size_t run) {
  const Matching::Places& places = matching.places[run];
  for (const ModuleId id : profile.modules.ids()) {
    profile.modules[id].name = matching.modules[places.modules[id]].name;
  }
  std::vector<FunctionId> chosen(matching.functions.size());
  for (const FunctionId id : profile.functions.ids()) chosen[places.functions[id]] = id;
  for (Location& location : profile.locations) {
    location.function = chosen[places.functions[location.function]];
  }

  // Two builds seldom share a folder.
  absl::flat_hash_map<std::string_view, SourceFileId> by_name;
  Table<SourceFileId, SourceFileId> files;
  for (std::string& path : profile.source_files) {
    path.erase(0, path.rfind('/') + 1);
    files.add(by_name.try_emplace(path, SourceFileId::at(files.size())).first->second);
  }
  for (SourceFrame& frame : profile.source_frames) {
    frame.function = chosen[places.functions[frame.function]];
    if (frame.file.valid()) frame.file = files[frame.file];
  }
}

}  // namespace hotline::analysis
