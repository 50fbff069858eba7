#include "ingest/side_band.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "ingest/sample_counts.h"
#include "process/task_records.h"

namespace hotline::ingest {
namespace {

using perfdata::Record;
using perfdata::RecordType;

bool every_record_has_time(const perfdata::Attributes& attributes) {
  return std::ranges::all_of(attributes, [](const perfdata::Attribute& event) {
    return event.samples(PERF_SAMPLE_TIME) && event.attr.sample_id_all != 0;
  });
}

// The task that a change is about. Records that the recorder made up name it nowhere else.
TaskIds subject_of(const TaskChange& change, const perfdata::SampleId& id) {
  if (const auto* forked = std::get_if<Forked>(&change)) return forked->parent;
  if (const auto* exited = std::get_if<Exited>(&change)) return exited->task;
  if (const auto* renamed = std::get_if<Renamed>(&change)) return renamed->task;
  const auto* mapped = std::get_if<Mapped>(&change);
  return mapped != nullptr && mapped->task.pid != -1 ? mapped->task : TaskIds{id.pid, id.tid};
}

void count_losses(Record record, size_t event, Profile& profile) {
  Diagnostics& diagnostics = profile.diagnostics;
  ByteReader reader = record.reader();
  if (record.type() == RecordType::Lost) {
    reader.skip(sizeof(uint64_t));  // The event that wrote next, not the one that lost.
    diagnostics.lost_records += reader.u64();
  } else if (record.type() == RecordType::LostSamples) {
    profile.events[EventId::at(event)].lost_samples += samples_lost_in(record);
  } else if (record.type() == RecordType::Throttle) {
    ++diagnostics.throttles;
  }
}

void sort_by_moment(std::vector<Change>& changes) {
  std::vector<std::pair<process::Moment, size_t>> order(changes.size());
  for (size_t i = 0; i < changes.size(); ++i) order[i] = {changes[i].moment, i};
  parallel_sort(std::span(order));
  std::vector<Change> sorted;
  sorted.reserve(changes.size());
  for (const auto& [moment, index] : order) sorted.push_back(std::move(changes[index]));
  changes = std::move(sorted);
}

}  // namespace

SideBand::SideBand(const perfdata::Recording& recording, bool keep_changes, Profile& profile)
    : attributes_(recording.attributes()),
      is_timed_(every_record_has_time(attributes_)),
      history_(profile.origin.architecture) {
  uint64_t damaged = 0;
  for (const perfdata::OtherRecord& other : recording.index().others) {
    try {
      read(other, keep_changes, profile);
    } catch (const Error&) {
      ++damaged;
    }
  }
  Diagnostics& diagnostics = profile.diagnostics;
  if (damaged > 0) {
    diagnostics.warnings.push_back(fmt::format("{} damaged records were skipped", damaged));
  }
  // Newer recorders report the records that a full ring dropped a second time, for each event.
  for (const Event& event : profile.events) diagnostics.lost_samples += event.lost_samples;
  diagnostics.lost_samples = std::max(diagnostics.lost_samples, diagnostics.lost_records);

  sort_by_moment(changes_);
  for (const Change& change : changes_) {
    if (change.is_kernel_symbol) {
      history_.add_kernel_symbol(change.moment, std::get<Mapped>(change.event.change));
    } else {
      history_.apply(change.moment, change.event.change);
    }
  }
  history_.catalog().add_build_ids(recording.features().build_ids);
  history_.seal();
  std::erase_if(changes_, [&](const Change& one) { return !keep_changes || one.is_kernel_symbol; });
}

void SideBand::read(const perfdata::OtherRecord& other, bool keep_switches, Profile& profile) {
  const Record record = other.record;
  const RecordType type = record.type();
  if (!is_known(type)) ++profile.diagnostics.unknown_records[static_cast<uint32_t>(type)];
  if (type == RecordType::Auxtrace) profile.diagnostics.aux_bytes += record.trailer_size();
  if (!is_known(type) || !is_from_kernel(type)) return;
  if ((type == RecordType::Switch || type == RecordType::SwitchCpuWide) && !keep_switches) return;

  const perfdata::SampleId id = attributes_.sample_id_of(record);
  count_losses(record, id.event, profile);
  if (type == RecordType::CallchainDeferred) {
    const perfdata::DeferredCallchain deferred = perfdata::parse_deferred_callchain(record);
    deferred_callchains_[{id.tid, deferred.cookie}] = deferred.callchain;
  }
  const bool is_kernel_symbol = type == RecordType::Ksymbol;
  std::optional<TaskChange> change =
      is_kernel_symbol ? process::parse_kernel_symbol(record) : process::parse_task_change(record);
  if (!change) return;
  changes_.push_back({moment_of(id.time, other.samples_before),
                      subject_of(*change, id),
                      {.time = id.time,
                       .cpu = id.cpu.value_or(kUnknownCpu),
                       .event = EventId::at(id.event),
                       .samples_before = other.samples_before,
                       .change = std::move(*change)},
                      is_kernel_symbol});
}

perfdata::Words SideBand::deferred_callchain(int32_t tid, uint64_t cookie) const {
  const auto found = deferred_callchains_.find({tid, cookie});
  return found == deferred_callchains_.end() ? perfdata::Words() : found->second;
}

}  // namespace hotline::ingest
