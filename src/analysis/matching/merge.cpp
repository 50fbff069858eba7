#include "analysis/matching/merge.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "analysis/matching/matching.h"
#include "analysis/stacks/single_stacks.h"
#include "base/error.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

constexpr size_t kRowsPerJob = size_t{1} << 16;
// Frames numbers locations with 31 bits; the other tables would have one more.
constexpr size_t kMostRows = INT32_MAX;

// What each host's times need added, modulo 2^64.
std::map<std::string, Time> time_shifts(const std::vector<Profile>& parts) {
  std::map<std::string, Time> starts;
  const Profile* first = nullptr;
  for (const Profile& part : parts) {
    if (part.samples.size() == 0) continue;
    if (first == nullptr) first = &part;
    Time& start = starts.try_emplace(part.origin.host_name, UINT64_MAX).first->second;
    start = std::min(start, part.first_sample_time);
  }
  const Time common = first != nullptr ? starts[first->origin.host_name] : 0;
  for (auto& [host, start] : starts) start = common - start;
  return starts;
}

// What all have in common.
Origin common_origin(const std::vector<Profile>& parts) {
  Origin common = parts[0].origin;
  for (const Profile& part : parts) {
    const Origin& origin = part.origin;
    for (const auto field : {&Origin::host_name, &Origin::kernel_release, &Origin::cpu_model}) {
      if (origin.*field != common.*field) (common.*field).clear();
    }
    if (origin.command != common.command) common.command.clear();
    const auto place = [](const CpuPlace& cpu) {
      return std::tie(cpu.socket, cpu.die, cpu.core, cpu.node);
    };
    if (!std::ranges::equal(origin.cpus, common.cpus, {}, place, place)) {
      common.cpus.clear();
    }
  }
  return common;
}

class Merger {
 public:
  explicit Merger(const std::vector<Profile>& parts)
      : matching_(match_code(parts, {})),
        shifts_(time_shifts(parts)),
        has_stacks_(std::ranges::any_of(
            parts, [](const Profile& part) { return !part.samples.stack.empty(); })) {
    whole_.origin = common_origin(parts);
  }

  void add(Profile part, size_t run) {
    if (whole_.samples.size() + part.samples.size() > kMostRows ||
        whole_.locations.size() + part.locations.size() > kMostRows) {
      fail("the recordings pass the limit of {} samples together; see export --format tables",
           kMostRows);
    }
    const auto first_location = static_cast<uint32_t>(whole_.locations.size());
    add_code(part, matching_.places[run]);
    if (has_stacks_) ensure_stacks(part);
    add_samples(part, first_location);
    add_stacks(part.stacks, first_location);
    add_series(part);
    whole_.diagnostics.tells_losses &= part.diagnostics.tells_losses;
    whole_.diagnostics.lost_samples += part.diagnostics.lost_samples;
    std::ranges::move(part.diagnostics.warnings, std::back_inserter(whole_.diagnostics.warnings));
  }

  Profile finish() { return std::move(whole_); }

 private:
  void add_code(Profile& part, const Matching::Places& places) {
    const auto first_module = static_cast<uint32_t>(whole_.modules.size());
    const auto first_frame = static_cast<uint32_t>(whole_.source_frames.size());
    for (const ModuleId id : part.modules.ids()) {
      part.modules[id].name = matching_.modules[places.modules[id]].name;
      part.modules[id].recorded_symbols = {};
      whole_.modules.add(std::move(part.modules[id]));
    }
    for (const FunctionId id : part.functions.ids()) {
      if (places.functions[id] < whole_.functions.size()) continue;
      Function& function = part.functions[id];
      function.name = std::move(matching_.functions[places.functions[id]].name);
      function.module.value += first_module;
      whole_.functions.add(std::move(function));
    }
    Table<SourceFileId, SourceFileId> files;
    for (const std::string& path : part.source_files) {
      const auto [known, is_new] = files_.try_emplace(path);
      if (is_new) known->second = whole_.source_files.add(path);
      files.add(known->second);
    }
    for (const SourceFrame& frame : part.source_frames) {
      whole_.source_frames.push_back({{places.functions[frame.function]},
                                      frame.file.valid() ? files[frame.file] : frame.file,
                                      frame.line});
    }
    for (Location location : part.locations) {
      location.module.value += first_module;
      location.function = {places.functions[location.function]};
      location.first_source_frame += first_frame;
      whole_.locations.push_back(location);
    }
  }

  // Two events of one name in one recording stay two.
  Table<EventId, EventId> add_events(const Profile& part) {
    Table<EventId, EventId> ids;
    std::map<std::string_view, size_t> namesakes;
    for (Event event : part.events) {
      const size_t earlier = namesakes[part.events[EventId::at(ids.size())].name]++;
      const auto [known, is_new] =
          events_.try_emplace({event.name, earlier}, EventId::at(whole_.events.size()));
      ids.add(known->second);
      if (is_new) {
        const bool follows = event.group_leader.value < ids.size();
        event.group_leader = follows ? ids[event.group_leader] : EventId::none();
        event.branches = BranchFilter::None;
        whole_.events.add(std::move(event));
        continue;
      }
      Event& merged = whole_.events[known->second];
      merged.lost_samples += event.lost_samples;
      merged.has_stacks |= event.has_stacks;
      // A filter on what only some recordings tell would silently drop the others.
      merged.has_time &= event.has_time;
      merged.has_cpu &= event.has_cpu;
      if (merged.seconds_per_sample != event.seconds_per_sample) merged.seconds_per_sample.reset();
    }
    return ids;
  }

  void add_samples(Profile& part, uint32_t first_location) {
    const Table<EventId, EventId> events = add_events(part);
    const auto first_thread = static_cast<uint32_t>(whole_.threads.size());
    const auto first_stack = static_cast<uint32_t>(whole_.stacks.size());
    for (Thread& thread : part.threads) {
      thread.host = part.origin.host_name;
      whole_.threads.add(std::move(thread));
    }
    const Samples& from = part.samples;
    if (from.size() == 0) return;
    Samples& to = whole_.samples;
    const Time shift = shifts_[part.origin.host_name];
    if (to.size() == 0) whole_.first_sample_time = UINT64_MAX;
    whole_.first_sample_time = std::min(whole_.first_sample_time, part.first_sample_time + shift);
    whole_.last_sample_time = std::max(whole_.last_sample_time, part.last_sample_time + shift);

    const auto append = [](auto& column, const auto& more, auto change) {
      const size_t first = column.size();
      column.resize(first + more.size());
      parallel_ranges(more.size(), kRowsPerJob, [&](size_t begin, size_t end) {
        std::transform(&more[begin], more.data() + end, &column[first + begin], change);
      });
    };
    append(to.event, from.event, [&](EventId id) { return events[id]; });
    append(to.thread, from.thread, [&](ThreadId id) { return ThreadId{id.value + first_thread}; });
    append(to.time, from.time, [&](Time time) { return time + shift; });
    append(to.cpu, from.cpu, std::identity());
    append(to.period, from.period, std::identity());
    append(to.location, from.location,
           [&](LocationId id) { return LocationId{id.value + first_location}; });
    append(to.stack, from.stack, [&](StackId id) { return StackId{id.value + first_stack}; });
  }

  // The frames stay where they are.
  void add_stacks(Stacks& stacks, uint32_t first_location) {
    parallel_for(first_location == 0 ? 0 : stacks.storage.size(), [&](size_t block) {
      for (LocationId& id : stacks.storage[block]) id.value += first_location;
    });
    whole_.stacks.rows.append(stacks.rows);
    std::ranges::move(stacks.storage, std::back_inserter(whole_.stacks.storage));
  }

  void add_series(Profile& part) {
    const std::string& host = part.origin.host_name;
    const std::string prefix = host == whole_.origin.host_name ? "" : host + " ";
    const Time shift = shifts_[host];
    const auto move_in_time = [&](auto& stretch) {
      // What precedes the first sample could be moved to before the clock's zero.
      for (Time* time : {&stretch.begin, &stretch.end}) {
        *time = std::max<int64_t>(0, static_cast<int64_t>(*time + shift));
      }
    };
    for (Series& series : part.series) {
      (series.device.empty() ? series.name : series.device).insert(0, prefix);
      std::ranges::for_each(series.readings, move_in_time);
      whole_.series.push_back(std::move(series));
    }
    for (Span& span : part.spans) {
      span.device.insert(0, prefix);
      move_in_time(span);
      whole_.spans.push_back(std::move(span));
    }
  }

  Matching matching_;
  std::map<std::string, Time> shifts_;
  bool has_stacks_;
  std::map<std::pair<std::string, size_t>, EventId> events_;
  absl::flat_hash_map<std::string, SourceFileId> files_;
  Profile whole_;
};

}  // namespace

Profile merge_profiles(std::vector<Profile> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Merger merger(parts);
  for (size_t run = 0; run < parts.size(); ++run) merger.add(std::move(parts[run]), run);
  return merger.finish();
}

}  // namespace hotline::analysis
