#include "capture/counting/count_writer.h"

#include <algorithm>
#include <set>

#include "base/function_ref.h"
#include "capture/describe_machine.h"
#include "capture/tracing_data.h"
#include "perfdata/stat_records.h"
#include "perfdata/writing/records.h"

namespace hotline::capture {
namespace {

using events::AggregationMode;
using events::Counter;
using events::CounterSet;
using perfdata::begin_record;
using perfdata::end_record;
using perfdata::EventUpdateKind;
using perfdata::RecordType;
using perfdata::StatNotes;

constexpr uint64_t kNanosBetweenCommits = 500'000'000;
constexpr size_t kMostThreads = (perfdata::kLargestRecord - 16) / sizeof(perfdata::ThreadMapEntry);

uint64_t id_of(size_t counter) { return counter + 1; }

// The numbers of perf 6.1. Later versions have moved those after "core".
uint64_t number_of(AggregationMode mode) {
  using enum AggregationMode;
  constexpr std::array kModes{Cpu, Global, Socket, Die, Core};
  const auto* const found = std::ranges::find(kModes, mode);
  return found == kModes.end() ? 1 : found - kModes.begin();
}

std::vector<int32_t> cpus_of(std::span<const events::Site> sites) {
  std::set<int32_t> cpus;
  for (const events::Site& site : sites) cpus.insert(site.cpu);
  return {cpus.begin(), cpus.end()};
}

StatNotes notes_on(const CounterSet& set, events::Aggregation aggregation) {
  StatNotes notes{static_cast<uint8_t>(aggregation.mode),
                  static_cast<uint8_t>(aggregation.cache_level),
                  {},
                  set.places};
  for (const Counter& counter : set.counters) {
    const events::EventSpec& event = counter.event;
    const StatNotes::Flags flags{.family = static_cast<uint32_t>(event.first_of_name),
                                 .availability = static_cast<uint8_t>(counter.availability),
                                 .tool = static_cast<uint8_t>(event.tool),
                                 .per_core = event.per_core,
                                 .snapshot = event.snapshot,
                                 .is_uncore = event.is_uncore,
                                 .has_own_cpus = event.cpus.has_value(),
                                 .levels_given = event.levels_given};
    notes.counters.push_back({flags, event.typed, event.pmu, counter.cgroup, counter.problem});
  }
  return notes;
}

}  // namespace

CountWriter::CountWriter(const host::System& system, std::string path, const CounterSet& set,
                         const CountSettings& settings)
    : system_(system), set_(set), settings_(settings), destination_(std::move(path)) {
  if (set.tasks.size() > kMostThreads) {
    fail("a recording holds the counts of at most {} threads, and these are {}", kMostThreads,
         set.tasks.size());
  }
}

void CountWriter::begin(const events::Round& first) {
  perfdata::Features features = describe_machine(system_, CLOCK_MONOTONIC);
  // The rounds' times count from the instant that the clocks are tied at.
  features.clock->wall_nanos -= features.clock->clock_nanos - first.origin;
  features.clock->clock_nanos = first.origin;
  features.sections[perfdata::Feature::Stat] = {};
  notes_on(set_, settings_.aggregation).write(notes_);
  // In a pipe, perf stops at a feature that it does not know.
  if (!destination_.is_stream()) features.sections[StatNotes::kFeature] = notes_.bytes();
  for (size_t index = 0; index < set_.counters.size(); ++index) {
    const events::EventSpec& spec = set_.counters[index].event;
    if (spec.leader == index)
      features.groups.push_back({"{anon_group}", static_cast<uint32_t>(index), 0});
    if (spec.leader) ++features.groups.back().size;
    perfdata::Attribute& event = features.described_events.emplace_back();
    event.name = spec.name;
    event.ids = {id_of(index)};
    event.attr = spec.attr;
    event.attr.sample_type = PERF_SAMPLE_IDENTIFIER;
    event.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  }
  tracing_data_ = collect_tracing_data(system_, features.described_events);
  if (!tracing_data_.empty())
    features.sections[perfdata::Feature::TracingData] = tracing_data_.bytes();
  writer_.emplace(destination_, std::move(features));
  write_event_updates();
  write_maps();
  write_configuration();
}

void CountWriter::write_event_updates() {
  ByteWriter& out = writer_->records();
  const std::vector<int32_t> all_cpus = cpus_of(set_.sites);
  for (size_t index = 0; index < set_.counters.size(); ++index) {
    const Counter& counter = set_.counters[index];
    const auto update = [&](EventUpdateKind kind, FunctionRef<void()> write_value) {
      const size_t start = begin_record(out, RecordType::EventUpdate);
      out.u64(static_cast<uint64_t>(kind));
      out.u64(id_of(index));
      write_value();
      end_record(out, start);
    };
    if (!counter.event.unit.empty())
      update(EventUpdateKind::Unit, [&] { out.c_string(counter.event.unit); });
    if (counter.event.scale != 1)
      update(EventUpdateKind::Scale, [&] { out.write(counter.event.scale); });
    if (destination_.is_stream())
      update(EventUpdateKind::Name, [&] { out.c_string(counter.event.name); });
    const std::vector<int32_t> cpus = cpus_of(set_.sites_of(counter));
    if (!cpus.empty() && cpus != all_cpus)
      update(EventUpdateKind::Cpus, [&] { perfdata::write_cpu_map(cpus, out); });
  }
}

void CountWriter::write_maps() {
  ByteWriter& out = writer_->records();
  size_t start = begin_record(out, RecordType::ThreadMap);
  const std::vector<host::Task> nobody(1);
  const std::vector<host::Task>& tasks = set_.tasks.empty() ? nobody : set_.tasks;
  out.u64(tasks.size());
  for (const host::Task& task : tasks) {
    perfdata::ThreadMapEntry entry{task.tid, {}};
    task.name.copy(entry.name.data(), entry.name.size() - 1);
    out.write(entry);
  }
  end_record(out, start);
  start = begin_record(out, RecordType::CpuMap);
  perfdata::write_cpu_map(set_.tasks.empty() ? cpus_of(set_.sites) : std::vector{-1}, out);
  end_record(out, start);
}

void CountWriter::write_configuration() {
  using enum perfdata::StatTerm;
  const std::array<std::pair<perfdata::StatTerm, uint64_t>, 3> terms{
      {{Mode, number_of(settings_.aggregation.mode)},
       {IntervalMillis, settings_.interval.count()},
       {Scale, settings_.scale}}};
  ByteWriter& out = writer_->records();
  const size_t start = begin_record(out, RecordType::StatConfig);
  out.u64(terms.size());
  for (const auto& [tag, value] : terms) out.write(std::array{static_cast<uint64_t>(tag), value});
  end_record(out, start);
}

void CountWriter::add_round(const events::Round& totals) {
  if (!writer_) begin(totals);
  ByteWriter& out = writer_->records();
  for (size_t index = 0; index < set_.counters.size(); ++index) {
    const Counter& counter = set_.counters[index];
    if (counter.availability != events::Availability::Available) continue;
    for (size_t site = counter.first_site; site < counter.first_site + counter.site_count; ++site) {
      const events::Count& count = totals.counts[site];
      const size_t start = begin_record(out, RecordType::Stat);
      out.write(perfdata::StatBody{id_of(index), set_.sites[site].cpu,
                                   static_cast<uint32_t>(std::max(set_.sites[site].task, 0)),
                                   count.value, count.enabled, count.running});
      end_record(out, start);
    }
  }
  const bool is_final = settings_.interval.count() == 0;
  const size_t start = begin_record(out, RecordType::StatRound);
  out.write(perfdata::StatRoundBody{is_final, is_final ? totals.duration : totals.time});
  if (!is_final && totals.duration != totals.time) out.write(totals.duration);
  end_record(out, start);
  if (committed_at_ && totals.time - *committed_at_ < kNanosBetweenCommits) return;
  writer_->commit();
  if (!committed_at_) destination_.publish();
  committed_at_ = totals.time;
}

}  // namespace hotline::capture
