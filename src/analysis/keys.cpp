#include "analysis/keys.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

namespace hotline::analysis {
namespace {

// For each thread, the one that stands for its group. Empty if no key is about threads.
Table<ThreadId, ThreadId> thread_groups(const Profile& profile, const Grouping& grouping) {
  const bool by_name = grouping.has(Key::Comm);
  const bool by_tid = grouping.has(Key::Thread);
  const bool by_pid = by_tid || grouping.has(Key::Process);
  const bool by_host = by_pid || grouping.has(Key::Host);  // Each host has its own ids.
  if (!by_name && !by_host) return {};
  Table<ThreadId, ThreadId> groups(profile.threads.size());
  absl::flat_hash_map<std::tuple<std::string_view, int32_t, int32_t, std::string_view>, ThreadId>
      last;
  for (const ThreadId id : profile.threads.ids() | std::views::reverse) {
    const Thread& thread = profile.threads[id];
    const std::tuple identity(by_name ? std::string_view(thread.name) : std::string_view(),
                              by_pid ? thread.pid : 0, by_tid ? thread.tid : 0,
                              by_host ? std::string_view(thread.host) : std::string_view());
    groups[id] = last.try_emplace(identity, id).first->second;
  }
  return groups;
}

// For each CPU, the one that stands for its group. Empty if no key is about places.
std::vector<uint32_t> cpu_groups(const Profile& profile, const Grouping& grouping) {
  const auto places_of = [&](uint32_t cpu) {
    std::vector<AggregateId> places;
    for (const Key key : {Key::Socket, Key::Die, Key::Core, Key::Node}) {
      if (grouping.has(key)) places.push_back(place_of(key, profile, cpu));
    }
    return places;
  };
  if (places_of(kUnknownCpu).empty()) return {};
  std::map<std::vector<AggregateId>, uint32_t> first{{places_of(kUnknownCpu), kUnknownCpu}};
  std::vector<uint32_t> groups(profile.origin.cpus.size());
  for (uint32_t cpu = 0; cpu < groups.size(); ++cpu) {
    groups[cpu] = first.try_emplace(places_of(cpu), cpu).first->second;
  }
  return groups;
}

}  // namespace

bool Grouping::has(Key key) const { return std::ranges::find(keys, key) != keys.end(); }

Grouping Grouping::with(Key key) const {
  Grouping finer = *this;
  finer.keys.push_back(key);
  return finer;
}

AggregateId place_of(Key key, const Profile& profile, uint32_t cpu) {
  AggregationMode mode = AggregationMode::Socket;
  if (key == Key::Die) mode = AggregationMode::Die;
  if (key == Key::Core) mode = AggregationMode::Core;
  if (key == Key::Node) mode = AggregationMode::Node;
  return aggregate_of_cpu({mode}, profile.origin.cpus, cpu);
}

std::optional<std::string> place_label(Key key, const Profile& profile, uint32_t cpu) {
  const AggregateId place = place_of(key, profile, cpu);
  return place == place_of(key, profile, kUnknownCpu) ? std::nullopt
                                                      : std::optional(label_of(place));
}

Contexts::Contexts(const Profile& profile, const Grouping& grouping)
    : samples_(&profile.samples),
      by_event_(grouping.has(Key::Event)),
      by_cpu_(grouping.has(Key::Cpu)),
      time_step_(grouping.has(Key::Time) ? grouping.time_step : 0),

      threads_(thread_groups(profile, grouping)),
      place_cpus_(cpu_groups(profile, grouping)) {}

}  // namespace hotline::analysis
