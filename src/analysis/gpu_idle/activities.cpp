#include "analysis/gpu_idle/activities.h"

#include <algorithm>
#include <array>
#include <map>

#include "analysis/event_sets.h"
#include "analysis/runtime_code.h"
#include "analysis/timeline/tracks.h"

namespace hotline::analysis {
namespace {

bool is_system_code(const Profile& profile, const Function& function) {
  return is_runtime(profile.modules[function.module]) || function.name.starts_with("std::");
}

ThreadActivity wait_of(const Profile& profile, std::span<const LocationId> stack) {
  FunctionId called = FunctionId::none();
  for (const LocationId location : stack) {
    const FunctionId id = profile.locations[location].function;
    const Function& function = profile.functions[id];
    if (function.kind != FunctionKind::Symbol) continue;
    if (!is_system_code(profile, function)) return {id, true, called};
    if (!called.valid() || !function.name.starts_with("std::")) called = id;
  }
  const auto is_user_code = [&](LocationId location) {
    return profile.modules[profile.locations[location].module].privilege == Privilege::User;
  };
  const auto first = std::ranges::find_if(stack, is_user_code);
  return {profile.locations[first == stack.end() ? stack.front() : *first].function, true};
}

Table<EventId, uint8_t> counted_events(const Selection& selection, ThreadActivities& result) {
  const Profile& profile = selection.profile();
  const std::vector<EventSet> sets = event_sets(selection);
  Table<EventId, uint8_t> counts(profile.events.size());
  if (sets.empty()) return counts;
  for (const EventId event : sets[0].events) {
    counts[event] = 1;
    result.weighs_time &= sampled_time(profile.events[event], 1).has_value();
  }
  for (const EventId event : profile.events.ids()) {
    if (!profile.events[event].is_waiting || !result.weighs_time) continue;
    counts[event] = 1;
    result.has_waits = true;
  }
  return counts;
}

}  // namespace

ThreadActivities thread_activities(const Selection& selection) {
  constexpr uint32_t kNone = ThreadActivities::kNone;
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  ThreadActivities result{.of_row = Column<uint32_t>(samples.size())};
  const Table<EventId, uint8_t> counts = counted_events(selection, result);
  Table<FunctionId, uint32_t> running_in(profile.functions.size(), kNone);
  std::map<ThreadActivity, uint32_t> waits;

  const auto number = [&](uint32_t& known, const ThreadActivity& activity) {
    if (known == kNone) {
      known = static_cast<uint32_t>(result.all.size());
      result.all.push_back(activity);
    }
    return known;
  };
  for (size_t row = 0; row < samples.size(); ++row) {
    const Event& event = profile.events[samples.event[row]];
    const bool is_idle_loop = event.has_thread && profile.threads[samples.thread[row]].tid == 0;
    if (!counts[samples.event[row]] || is_idle_loop || !selection.contains(row)) {
      result.of_row[row] = kNone;
    } else if (event.is_waiting) {
      const ThreadActivity wait =
          wait_of(profile, samples.stack.empty() ? std::span(&samples.location[row], 1)
                                                 : profile.stacks[samples.stack[row]]);
      result.of_row[row] = number(waits.try_emplace(wait, kNone).first->second, wait);
    } else {
      const FunctionId function = profile.locations[samples.location[row]].function;
      result.of_row[row] = number(running_in[function], {function});
    }
  }
  return result;
}

}  // namespace hotline::analysis
