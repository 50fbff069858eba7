#include "capture/sampling/live/window.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "notes/stack_counts.h"
#include "process/module_catalog.h"
#include "symbols/naming.h"

namespace hotline::capture {
namespace {

using ModuleIds = absl::flat_hash_map<const Binary*, ModuleId>;

// Appends to `newest` the binary behind each module.
ModuleIds add_modules(const std::deque<Interval>& intervals, Profile& profile,
                      Table<ModuleId, const Binary*>& newest) {
  profile.modules = process::ModuleCatalog().modules();
  newest.resize(profile.modules.size());
  // The kernel comes before its modules, which share its symbols.
  std::map<std::tuple<ModuleKind, std::string_view, BuildId, std::optional<Inode>>,
           std::vector<const Binary*>>
      alike;
  for (const Interval& interval : intervals) {
    for (const auto& [address, binary] : interval.binaries) {
      const Module& module = binary->module;
      const auto inode = module.build_id.empty() ? module.inode : std::nullopt;
      alike[{module.kind, module.path, module.build_id, inode}].push_back(address);
    }
  }
  ModuleIds ids;
  for (const auto& [key, binaries] : alike) {
    const ModuleId id = profile.modules.add(binaries.front()->module);
    newest.add(binaries.front());
    for (const Binary* binary : binaries) ids[binary] = id;
  }
  return ids;
}

// Returns each interval's ids by place.
std::vector<std::vector<LocationId>> add_locations(const std::deque<Interval>& intervals,
                                                   const ModuleIds& modules, Profile& profile) {
  struct Entry {
    __uint128_t key;
    LocationId* id;
  };
  std::vector<std::vector<LocationId>> ids;
  std::vector<Entry> entries;
  size_t places = 0;
  for (const Interval& interval : intervals) places += interval.places.size();
  entries.reserve(places);
  for (const Interval& interval : intervals) {
    LocationId* id = ids.emplace_back(interval.places.size()).data();
    for (const Place& place : interval.places) {
      const ModuleId module =
          place.binary != nullptr ? modules.at(place.binary) : place.fixed_module;
      const __uint128_t where = __uint128_t{module.value} << 64 | place.offset.value;
      entries.push_back({where << 1 | (place.is_return_address ? 1 : 0), id++});
    }
  }
  std::ranges::sort(entries, {}, &Entry::key);
  for (size_t i = 0; i < entries.size(); ++i) {
    const __uint128_t key = entries[i].key;
    if (i == 0 || key != entries[i - 1].key) {
      profile.locations.add({.offset = {static_cast<uint64_t>(key >> 1)},
                             .module = {static_cast<uint32_t>(key >> 65)},
                             .is_return_address = (key & 1) != 0});
    }
    *entries[i].id = LocationId::at(profile.locations.size() - 1);
  }
  return ids;
}

class SampleWriter {
 public:
  SampleWriter(Profile& profile, Samples spare) : profile_(profile) {
    Samples& all = profile.samples = std::move(spare);
    const auto empty = [](auto&... columns) { (columns.resize(0), ...); };
    empty(all.event, all.thread, all.time, all.cpu, all.period, all.location, all.stack);
  }

  void add(const Interval& interval, const std::vector<LocationId>& locations, double weight) {
    const std::vector<ThreadId> threads = thread_ids(interval);
    Column<LocationId> frames(interval.frames.size());
    std::ranges::transform(interval.frames, frames.begin(),
                           [&](uint32_t place) { return locations[place]; });
    const LocationId* frame = frames.data();
    Samples& samples = profile_.samples;
    // What rounding takes from one period goes to the next, or periods of 1 would all vanish.
    std::vector<double> owed;
    for (const Interval::Row& row : interval.rows) {
      if (row.event.value >= owed.size()) owed.resize(row.event.value + 1);
      double& due = owed[row.event.value] += static_cast<double>(row.period) * weight;
      const auto period = static_cast<uint64_t>(due);
      due -= static_cast<double>(period);
      samples.event.push_back(row.event);
      samples.thread.push_back(threads[row.thread]);
      samples.time.push_back(row.time);
      samples.cpu.push_back(row.cpu);
      samples.period.push_back(period);
      samples.location.push_back(locations[row.place]);
      if (row.stack_size == 0) continue;
      samples.stack.push_back(StackId::at(profile_.stacks.size()));
      profile_.stacks.rows.push_back(
          {std::exchange(frame, frame + row.stack_size), row.stack_size});
    }
    profile_.stacks.storage.push_back(std::move(frames));
    add_counts(interval.diagnostics, profile_.diagnostics);
  }

 private:
  static void add_counts(const Diagnostics& part, Diagnostics& total) {
    total.lost_samples += part.lost_samples;
    total.throttles += part.throttles;
    notes::add_stack_counts(part, total);
  }

  std::vector<ThreadId> thread_ids(const Interval& interval) {
    std::vector<ThreadId> ids;
    ids.reserve(interval.threads.size());
    for (const Thread& thread : interval.threads) {
      const auto [known, is_new] = threads_.try_emplace({thread.pid, thread.tid, thread.name});
      if (is_new) known->second = profile_.threads.add(thread);
      ids.push_back(known->second);
    }
    return ids;
  }

  Profile& profile_;
  absl::flat_hash_map<std::tuple<int32_t, int32_t, std::string_view>, ThreadId> threads_;
};

}  // namespace

// The recorder's open files serve, since those may have been deleted or lie in a container. A JIT
// compiler's map keeps growing, so that alone is read afresh.
void Window::name(Profile& profile, const Table<ModuleId, const Binary*>& binaries) const {
  symbols::Binaries jit_maps;
  const auto code_of = [&](ModuleId id) -> const symbols::ModuleCode& {
    const Binary* const binary = binaries[id];
    if (binary != nullptr && binary->code && !binary->has_changed()) return *binary->code;
    const Module& module = profile.modules[id];
    return (module.kind == ModuleKind::Anonymous ? jit_maps : *binaries_).of(module, origin_);
  };
  Progress progress;
  symbols::name_locations(profile, code_of, {}, progress);
}

LiveProfile Window::add(Interval interval, bool decays, Samples spare) {
  intervals_.push_front(std::move(interval));
  size_t kept = 1;
  for (size_t entries = 0; decays && kept < std::min(intervals_.size(), kMostIntervals); ++kept) {
    entries += intervals_[kept - 1].rows.size() + intervals_[kept - 1].frames.size();
    if (entries > kMostEntries) break;
  }
  intervals_.resize(kept);

  Interval& newest = intervals_.front();
  LiveProfile live{.binaries = binaries_, .new_rows = newest.rows.size(), .length = newest.length};
  Profile& profile = live.profile;
  profile.origin = origin_;
  profile.series = std::move(newest.series);
  profile.diagnostics.warnings = std::move(newest.diagnostics.warnings);
  Table<ModuleId, const Binary*> binaries;
  const auto locations =
      add_locations(intervals_, add_modules(intervals_, profile, binaries), profile);
  SampleWriter writer(profile, std::move(spare));
  double weight = 1;
  for (size_t age = 0; age < kept; ++age, weight *= kDecay)
    writer.add(intervals_[age], locations[age], weight);
  name(profile, binaries);
  return live;
}

}  // namespace hotline::capture
