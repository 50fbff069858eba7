#include "analysis/keys.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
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

std::vector<uint32_t> first_cpus_of_sockets(const Profile& profile) {
  std::vector<uint32_t> first_cpus;
  absl::flat_hash_map<int32_t, uint32_t> by_socket;
  for (uint32_t cpu = 0; cpu < profile.origin.cpus.size(); ++cpu) {
    const std::optional<int32_t> socket = socket_of(profile, cpu);
    first_cpus.push_back(socket ? by_socket.try_emplace(*socket, cpu).first->second : kUnknownCpu);
  }
  return first_cpus;
}

}  // namespace

bool Grouping::has(Key key) const { return std::ranges::find(keys, key) != keys.end(); }

std::optional<int32_t> socket_of(const Profile& profile, uint32_t cpu) {
  return cpu < profile.origin.cpus.size() ? profile.origin.cpus[cpu].socket : std::nullopt;
}

Contexts::Contexts(const Profile& profile, const Grouping& grouping)
    : samples_(&profile.samples),
      by_event_(grouping.has(Key::Event)),
      by_cpu_(grouping.has(Key::Cpu)),
      time_step_(grouping.has(Key::Time) ? grouping.time_step : 0),
      time_origin_(grouping.time_origin),
      threads_(thread_groups(profile, grouping)) {
  if (grouping.has(Key::Socket)) socket_cpus_ = first_cpus_of_sockets(profile);
}

}  // namespace hotline::analysis
