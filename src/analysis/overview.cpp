#include "analysis/overview.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/aggregate.h"
#include "analysis/event_sets.h"
#include "analysis/runtime_code.h"
#include "analysis/stacks/function_stacks.h"
#include "base/words.h"

namespace hotline::analysis {
namespace {

constexpr StackView kRealFunctions{.inlines = false};

Share share_of(uint64_t part, uint64_t whole, std::optional<Time> whole_time) {
  Share share{percent(part, whole)};
  if (whole_time) share.time = std::llround(share.percent / 100 * static_cast<double>(*whole_time));
  return share;
}

// "cycles:u", "cpu_core/cycles/"
bool counts_cycles(const Event& event) {
  return std::ranges::any_of(split_words(event.name, "/:,"), [](std::string_view word) {
    return word == "cycles" || word == "cpu-cycles" || word == "ref-cycles";
  });
}

// A function's share of page faults or cache misses says nothing of its time.
std::optional<Time> time_of(const Event& event, Weight weight) {
  if (event.unit == EventUnit::Nanoseconds) return weight.period;
  if (!event.seconds_per_sample || !counts_cycles(event)) return std::nullopt;
  return std::llround(*event.seconds_per_sample * kNanosPerSecond * weight.samples);
}

void add_functions(const Profile& profile, const EventSet& set, size_t most, Overview& overview) {
  overview.event = set.name;
  overview.samples = set.weight.samples;
  overview.cpu_time = time_of(profile.events[set.events.front()], set.weight);
  std::vector<Row> rows =
      aggregate(Selection(profile, {.events = set.events}), {{Key::Function}}, kRealFunctions);
  std::erase_if(rows, [](const Row& row) { return row.cost.self.period == 0; });
  std::ranges::sort(rows, std::greater(), [](const Row& row) {
    return std::tuple(row.cost.self.period, row.cost.total.period, row.code.function);
  });
  for (const Row& row : std::span(rows).first(std::min(most, rows.size()))) {
    overview.functions.push_back(
        {row.code.function, share_of(row.cost.self.period, set.weight.period, overview.cpu_time),
         share_of(row.cost.total.period, set.weight.period, overview.cpu_time)});
  }
}

bool is_in_runtime_library(const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  return function.kind == FunctionKind::Marker || is_runtime(profile.modules[function.module]);
}

void add_waits(const Profile& profile, const EventSet& set, size_t most, Overview& overview) {
  overview.waiting_time = set.weight.period;
  const FunctionStacks stacks =
      function_stacks(Selection(profile, {.events = set.events}), {{Key::Comm}}, kRealFunctions);
  std::map<std::tuple<std::string_view, FunctionId, FunctionId>, Time> places;
  for (const FunctionStack& stack : stacks.rows) {
    const std::span<const FunctionId> frames = stack.functions;
    auto caller = std::ranges::find_if_not(
        frames, [&](FunctionId id) { return is_in_runtime_library(profile, id); });
    if (caller == frames.end()) caller = frames.begin();
    places[{profile.threads[stack.context.thread].name, *caller,
            caller == frames.begin() ? FunctionId::none() : caller[-1]}] += stack.weight.period;
  }
  for (const auto& [place, time] : places) {
    const auto& [thread_name, caller, call] = place;
    overview.waits.push_back({thread_name, caller, call, {percent(time, set.weight.period), time}});
  }
  std::ranges::stable_sort(overview.waits, std::greater(),
                           [](const WaitingPlace& place) { return place.share.time; });
  overview.waits.resize(std::min(most, overview.waits.size()));
}

}  // namespace

Overview overview_of(const Profile& profile, size_t most_functions, size_t most_waits) {
  Overview overview;
  bool has_stacks = false;  // Waits have them even if the samples do not.
  for (const EventSet& set : event_sets(Selection(profile))) {
    if (profile.events[set.events.front()].is_waiting) {
      add_waits(profile, set, most_waits, overview);
    } else if (overview.event.empty()) {
      add_functions(profile, set, most_functions, overview);
      has_stacks = profile.events[set.events.front()].has_stacks;
    }
  }
  const Diagnostics& told = profile.diagnostics;
  overview.lost_samples = told.lost_samples;
  if (has_stacks && told.user_stacks > 0) {
    const uint64_t cut = told.stacks_beyond_copy + told.stacks_without_rules +
                         told.stacks_beyond_limit + told.stacks_without_pointers;
    const uint64_t per_mille = (told.user_stacks - cut) * 1000 / told.user_stacks;
    overview.complete_stacks = static_cast<double>(per_mille) / 10;
  }
  return overview;
}

}  // namespace hotline::analysis
