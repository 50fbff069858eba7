#include "ingest/counts/count_recording.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/name_limits.h"
#include "base/words.h"
#include "events/generic_events.h"
#include "ingest/description.h"

namespace hotline::ingest {
namespace {

using events::AggregationMode;
using perfdata::Attributes;
using perfdata::RecordType;

// For each row with counts.
constexpr size_t kMostEmptyRows = 256;

// Whether perf wrote it, in a version before this one.
bool is_older_than(const perfdata::Features& features, int major, int minor) {
  const std::vector<std::string_view> parts = split_words(features.version, ".-");
  if (parts.size() < 2 || features.has(perfdata::StatNotes::kFeature)) return false;
  const auto first = parse_number<int>(parts[0]);
  const auto second = parse_number<int>(parts[1]);
  return first && second && std::pair(*first, *second) < std::pair(major, minor);
}

// perf has twice put a new mode in the middle of its list.
AggregationMode mode_numbered(uint64_t number, bool has_caches, bool has_clusters) {
  using enum AggregationMode;
  std::vector modes{Cpu, Global, Socket, Die, Cluster, Cache, Core, Thread, Global, Node};
  if (!has_caches) std::erase(modes, Cache);
  if (!has_clusters) std::erase(modes, Cluster);
  return number < modes.size() ? modes[number] : Global;
}

events::EventSpec event_of(const perfdata::Attribute& attribute, size_t index) {
  events::EventSpec event{.name = attribute.name.substr(0, kLongestEventName),
                          .attr = attribute.attr,
                          .first_of_name = index,
                          .unit = attribute.unit.substr(0, kLongestEventName),
                          .scale = attribute.scale};
  if (event.name.empty()) event.name = events::name_of(event.attr);
  event.typed = event.name;
  const auto generic = events::find_generic_event(event.name);
  if (generic && generic->tool != events::Tool::None) {
    event.tool = generic->tool;
    event.attr.config = generic->config;
    event.unit = "ns";
  }
  return event;
}

}  // namespace

bool holds_counts(const perfdata::Recording& recording) {
  return std::ranges::any_of(recording.index().others, [](const perfdata::OtherRecord& other) {
    return other.record.type() == RecordType::StatConfig;
  });
}

CountRecording::CountRecording(const perfdata::Recording& recording)
    : recording_(recording), counts_by_cpu_index_(is_older_than(recording.features(), 5, 17)) {
  if (!holds_counts(recording)) {
    fail("this recording holds samples, not counts; read it with hotline report");
  }
  set_.places = describe_origin(recording).cpus;
  make_counters();
  read_records();
  if (rounds_.empty() || slots_.empty()) fail("this recording ends before its first counts");
  if (const auto notes =
          perfdata::StatNotes::read(recording.features().section(perfdata::StatNotes::kFeature))) {
    apply_notes(*notes);
  }
  // Each round has a count for every site, so the work is bounded by the size of the file.
  if (rounds_.size() * slots_.size() > 2 * entries_.size()) {
    fail("this recording is damaged: most of its rounds lack counts");
  }
  make_sites();
}

void CountRecording::make_counters() {
  for (const perfdata::Attribute& attribute : recording_.attributes()) {
    if (!attribute.ids.empty() && attribute.ids[0] == 0)
      counters_without_id_.push_back(set_.counters.size());
    set_.counters.push_back({.event = event_of(attribute, set_.counters.size())});
  }
  for (const perfdata::EventGroup& group : recording_.features().groups) {
    const size_t end = std::min(size_t{group.leader} + group.size, set_.counters.size());
    for (size_t member = group.leader; member < end; ++member)
      set_.counters[member].event.leader = group.leader;
  }
}

void CountRecording::read_records() {
  const std::vector<perfdata::OtherRecord>& others = recording_.index().others;
  if (others.size() > UINT32_MAX) fail("this recording has more than {} counts", UINT32_MAX);
  entries_.reserve(others.size());
  for (uint32_t index = 0; index < others.size(); ++index) {
    ByteReader reader = others[index].record.reader();
    const RecordType type = others[index].record.type();
    if (type == RecordType::Stat) {
      add_count(index, reader.read<perfdata::StatBody>());
    } else if (type == RecordType::StatRound) {
      const auto round = reader.read<perfdata::StatRoundBody>();
      next_without_id_ = 0;
      // After its intervals, perf may write the totals once more.
      if (has_intervals_ && round.is_final != 0 && !rounds_.empty()) break;
      rounds_.push_back({entries_.size(), round.time, reader.empty() ? round.time : reader.u64()});
    } else if (type == RecordType::StatConfig) {
      read_configuration(reader);
    } else if (type == RecordType::ThreadMap) {
      read_threads(reader);
    } else if (type == RecordType::CpuMap) {
      read_cpus(Attributes::kUnknown, reader);
    } else if (type == RecordType::EventUpdate &&
               reader.u64() == static_cast<uint64_t>(perfdata::EventUpdateKind::Cpus)) {
      const size_t counter = recording_.attributes().event_of_id(reader.u64());
      if (counter != Attributes::kUnknown) read_cpus(counter, reader);
    }
  }
}

void CountRecording::read_configuration(ByteReader reader) {
  using enum perfdata::StatTerm;
  std::array<std::optional<uint64_t>, 4> terms;
  for (uint64_t left = reader.u64(); left > 0; --left) {
    const auto [tag, value] = reader.read<std::array<uint64_t, 2>>();
    if (tag < terms.size()) terms[tag] = value;
  }
  const auto term = [&terms](perfdata::StatTerm tag) { return terms[static_cast<size_t>(tag)]; };
  const bool has_caches = term(CacheLevel).has_value();
  aggregation_.mode = mode_numbered(term(Mode).value_or(1), has_caches,
                                    has_caches && !is_older_than(recording_.features(), 6, 9));
  if (term(CacheLevel).value_or(0) <= kCacheLevels)
    aggregation_.cache_level = term(CacheLevel).value_or(0);
  has_intervals_ = term(IntervalMillis).value_or(0) > 0;
  scales_ = term(Scale).value_or(1) != 0;
}

void CountRecording::read_cpus(size_t counter, ByteReader reader) {
  if (!counts_by_cpu_index_) return;
  // Those versions list each CPU. Later ones have ranges, in which a few bytes can claim thousands.
  std::vector<int32_t> cpus = perfdata::read_cpu_map(reader);
  if (cpus.size() > 8 * reader.remaining()) fail("this recording's list of CPUs is damaged");
  cpu_maps_[counter] = std::move(cpus);
}

void CountRecording::read_threads(ByteReader reader) {
  set_.tasks.clear();
  for (uint64_t left = reader.u64(); left > 0; --left) {
    const auto tid = static_cast<int32_t>(reader.u64());
    set_.tasks.push_back(
        {.tid = tid,
         .name = std::string(reader.padded_string(sizeof perfdata::ThreadMapEntry::name))});
  }
}

void CountRecording::add_count(uint32_t record, const perfdata::StatBody& body) {
  size_t counter = recording_.attributes().event_of_id(body.id);
  // perf's tool events all have the id 0, and differ only in their order.
  if (body.id == 0 && !counters_without_id_.empty()) {
    counter = counters_without_id_[next_without_id_++ % counters_without_id_.size()];
  }
  if (counter == Attributes::kUnknown)
    fail("this recording has a count of an event that it does not describe");
  const auto slot = slots_.try_emplace(Key(counter, body.cpu, body.thread), slots_.size()).first;
  entries_.push_back({record, slot->second});
}

void CountRecording::apply_notes(const perfdata::StatNotes& notes) {
  if (notes.counters.size() != set_.counters.size() || notes.cache_level > kCacheLevels ||
      notes.mode > static_cast<uint8_t>(AggregationMode::Thread)) {
    fail("this recording's notes on its counters are damaged");
  }
  aggregation_ = {static_cast<AggregationMode>(notes.mode), notes.cache_level};
  for (size_t i = 0; i < notes.counters.size(); ++i) {
    const perfdata::StatNotes::Counter& note = notes.counters[i];
    events::Counter& counter = set_.counters[i];
    counter.cgroup = note.cgroup;
    counter.problem = note.problem;
    counter.availability = static_cast<events::Availability>(note.flags.availability);
    events::EventSpec& event = counter.event;
    event.typed = note.typed;
    event.pmu = note.pmu;
    event.first_of_name = note.flags.family;
    event.tool = static_cast<events::Tool>(note.flags.tool);
    event.per_core = note.flags.per_core != 0;
    event.snapshot = note.flags.snapshot != 0;
    event.is_uncore = note.flags.is_uncore != 0;
    event.levels_given = note.flags.levels_given != 0;
    if (note.flags.has_own_cpus != 0) event.cpus.emplace();
  }
  for (size_t cpu = 0; cpu < std::min(notes.places.size(), set_.places.size()); ++cpu) {
    set_.places[cpu].cluster = notes.places[cpu].cluster;
    set_.places[cpu].caches = notes.places[cpu].caches;
  }
}

events::Site CountRecording::site_of(const Key& key) const {
  auto [counter, cpu, thread] = key;
  if (counts_by_cpu_index_) {
    const auto map = cpu_maps_.find(cpu_maps_.contains(counter) ? counter : Attributes::kUnknown);
    if (map != cpu_maps_.end() && cpu >= 0 && std::cmp_less(cpu, map->second.size()))
      cpu = map->second[cpu];
  }
  const bool on_task = thread < set_.tasks.size() && set_.tasks[thread].tid >= 0;
  return {std::max(cpu, -1), on_task && cpu < 0 ? static_cast<int32_t>(thread) : -1};
}

void CountRecording::make_sites() {
  std::vector<std::vector<std::pair<events::Site, uint32_t>>> found(set_.counters.size());
  for (const auto& [key, slot] : slots_) found[std::get<0>(key)].emplace_back(site_of(key), slot);
  const auto& most =
      *std::ranges::max_element(found, {}, [](const auto& sites) { return sites.size(); });
  const size_t without_counts =
      std::ranges::count_if(found, [](auto& each) { return each.empty(); });
  if (without_counts * most.size() > kMostEmptyRows * slots_.size()) {
    fail("this recording is damaged: fewer than one in {} of its events has counts",
         kMostEmptyRows);
  }
  site_of_slot_.resize(slots_.size());
  for (auto& sites : found) std::ranges::sort(sites);
  for (size_t index = 0; index < found.size(); ++index) {
    events::Counter& counter = set_.counters[index];
    counter.first_site = set_.sites.size();
    for (const auto& [site, slot] : found[index]) {
      site_of_slot_[slot] = set_.sites.size();
      set_.sites.push_back(site);
    }
    // What perf could not open has no records. It gets rows wherever the others have them.
    if (found[index].empty() && !counter.event.cpus) {
      if (counter.availability == events::Availability::Available)
        counter.availability = events::Availability::NotSupported;
      for (const auto& [site, slot] : most) set_.sites.push_back(site);
    }
    counter.site_count = set_.sites.size() - counter.first_site;
  }
}

events::Round CountRecording::totals_at(size_t round) const {
  events::Round totals{.time = rounds_[round].time, .duration = rounds_[round].duration};
  totals.counts.resize(set_.sites.size());
  for (size_t i = round == 0 ? 0 : rounds_[round - 1].entry; i < rounds_[round].entry; ++i) {
    const auto body = load<perfdata::StatBody>(
        recording_.index().others[entries_[i].record].record.body().data());
    totals.counts[site_of_slot_[entries_[i].slot]] = {body.value, body.enabled, body.running};
  }
  return totals;
}

void CountRecording::read_intervals(size_t first, size_t last,
                                    FunctionRef<void(events::Round)> visit) const {
  events::Round earlier = first == 0 ? events::Round() : totals_at(first - 1);
  for (size_t round = first; round < last; ++round) {
    events::Round totals = totals_at(round);
    visit(totals.since(earlier, set_));
    earlier = std::move(totals);
  }
}

}  // namespace hotline::ingest
