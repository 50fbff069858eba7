#include "analysis/filter.h"

#include "base/parallel.h"

namespace hotline::analysis {
namespace {

template <typename T>
bool admits(const std::vector<T>& wanted, const T& value) {
  return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

std::vector<uint8_t> event_flags(const Profile& profile, const Filter& filter) {
  std::vector<uint8_t> flags;
  if (filter.events.empty()) return flags;
  for (const EventId event : profile.events.ids()) flags.push_back(admits(filter.events, event));
  return flags;
}

std::vector<uint8_t> thread_flags(const Profile& profile, const Filter& filter) {
  std::vector<uint8_t> flags;
  if (filter.hosts.empty() && filter.comms.empty() && filter.pids.empty() && filter.tids.empty())
    return flags;
  for (const ThreadId id : profile.threads.ids()) {
    const Thread& thread = profile.threads[id];
    flags.push_back(admits(filter.hosts, profile.host_of(id)) &&
                    admits(filter.comms, thread.name) && admits(filter.pids, thread.pid) &&
                    admits(filter.tids, thread.tid));
  }
  return flags;
}

std::vector<uint8_t> location_flags(const Profile& profile, const Filter& filter) {
  std::vector<uint8_t> flags;
  if (filter.dsos.empty() && filter.symbols.empty()) return flags;
  Table<ModuleId, uint8_t> modules;
  for (const Module& module : profile.modules) {
    modules.add(admits(filter.dsos, module.name) || admits(filter.dsos, module.path));
  }
  Table<FunctionId, uint8_t> functions;
  for (const Function& function : profile.functions) {
    const auto names_it = [&](const auto& name) { return function_is_called(function, name); };
    functions.add(filter.symbols.empty() || std::ranges::any_of(filter.symbols, names_it));
  }
  flags.reserve(profile.locations.size());
  for (const Location& location : profile.locations) {
    flags.push_back(modules[location.module] & functions[location.function]);
  }
  return flags;
}

}  // namespace

bool function_is_called(const Function& function, std::string_view name) {
  if (function.name == name || (!name.empty() && function.symbol == name)) return true;
  return function.name.starts_with(name) && function.name[name.size()] == '(';
}

Selection::Selection(const Profile& profile, const Filter& filter)
    : profile_(&profile),
      takes_all_(filter == Filter{}),
      times_(filter.times),
      cpus_(filter.cpus),
      events_{event_flags(profile, filter)},
      threads_{thread_flags(profile, filter)},
      locations_{location_flags(profile, filter)} {
  std::ranges::sort(cpus_);
}

bool Selection::is_empty() const {
  const auto rows = std::views::iota(size_t{0}, profile_->samples.size());
  return std::ranges::none_of(rows, [this](size_t row) { return contains(row); });
}

Table<EventId, EventWeight> weigh_events(const Selection& selection) {
  const Profile& profile = selection.profile();
  const Samples& samples = profile.samples;
  Table<EventId, EventWeight> weights(profile.events.size());
  PerWorker<Table<EventId, EventWeight>> partial;
  parallel_ranges(samples.size(), size_t{1} << 16, [&](size_t row, size_t end) {
    auto& sums = partial.local(profile.events.size());
    // A run of one event is summed in registers.
    while (row < end) {
      const EventId event = samples.event[row];
      EventWeight run = sums[event];
      for (; row < end && samples.event[row] == event; ++row) {
        const bool selected = selection.contains(row);
        const Weight weight = selection.weight_of(row);
        if (selected) run.selected += weight;
        if (selected || selection.in_scope(row)) run.in_scope += weight;
      }
      sums[event] = run;
    }
  });
  for (const auto* sums : partial.all()) {
    for (const EventId event : weights.ids()) {
      weights[event].in_scope += (*sums)[event].in_scope;
      weights[event].selected += (*sums)[event].selected;
    }
  }
  return weights;
}

}  // namespace hotline::analysis
