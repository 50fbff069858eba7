#include "ingest/load.h"

#include <algorithm>

#include "ingest/apply_notes.h"
#include "ingest/decode_samples.h"
#include "ingest/description.h"
#include "ingest/judge_callchains.h"
#include "ingest/settle_rows.h"
#include "symbols/naming.h"

namespace hotline::ingest {
namespace {

LoadOptions within_recording(LoadOptions options, const Table<EventId, Event>& events) {
  const auto any = [&](auto has) { return std::ranges::any_of(events, has); };
  options.stacks &= any(&Event::has_stacks);
  options.data_addresses &= any(&Event::has_data_address);
  options.branches &= any([](const Event& event) { return event.branches != BranchFilter::None; });
  options.raw_fields &= any([](const Event& event) { return event.tracepoint.has_value(); });
  return options;
}

void prefetch_kernel_symbols(const Job& job, const Table<ModuleId, Module>& modules) {
  const bool samples_kernel = std::ranges::any_of(
      job.recording.attributes(), [](const auto& event) { return event.attr.exclude_kernel == 0; });
  const auto kernel = std::ranges::find(modules, ModuleKind::Kernel, &Module::kind);
  if (samples_kernel && kernel != modules.end()) job.binaries.prefetch_kernel(*kernel, job.origin);
}

ReuseTimes find_jit_reuses(const Profile& profile, symbols::Binaries& binaries) {
  ReuseTimes times(profile.modules.size());
  for (const ModuleId id : profile.modules.ids()) {
    const Module& module = profile.modules[id];
    if (!module.jit_dump_path.empty()) times[id] = binaries.jit_reuse_times(module, profile.origin);
  }
  return times;
}

void find_time_range(Profile& profile) {
  // perf stamps the waits that it sums up at the end of a run with a time centuries ahead.
  constexpr Time kEndOfRun = Time{UINT32_MAX} << 32;
  Column<Time>& times = profile.samples.time;
  if (times.empty()) return;
  Time first = UINT64_MAX;
  Time last = 0;
  for (const Time time : times) {
    first = std::min(first, time);
    last = std::max(last, time);
  }
  if (last >= kEndOfRun && first < kEndOfRun) {
    last = 0;
    for (const Time time : times) last = std::max(last, time < kEndOfRun ? time : 0);
    for (Time& time : times) time = std::min(time, last);
  }
  profile.first_sample_time = first;
  profile.last_sample_time = last;
}

}  // namespace

Profile load(std::shared_ptr<const perfdata::Recording> recording, const LoadOptions& options,
             symbols::Binaries& binaries, Progress& progress) {
  Profile profile;
  profile.origin = describe_origin(*recording);
  profile.events = describe_events(*recording);
  profile.tracing_data = recording->features().section(perfdata::Feature::TracingData);

  progress.stage("following processes");
  SideBand side_band(*recording, options.task_events, profile);
  profile.modules = side_band.history().modules();
  notes::Notes notes = notes::read_notes(recording->index().others);
  apply_notes(notes, profile);
  const Job job{*recording,
                profile.origin,
                side_band,
                binaries,
                within_recording(options, profile.events),
                find_jit_reuses(profile, binaries),
                notes};
  if (options.names && options.sought_code.empty()) prefetch_kernel_symbols(job, profile.modules);

  const uint64_t damaged = decode_samples(job, side_band.take_changes(), profile, progress);
  settle_rows(*recording, damaged, profile);
  recording->fail_if_shrunk();
  date_waits_by_start(notes, profile.samples);
  find_time_range(profile);
  if (options.names) {
    symbols::name_locations(
        profile, binaries,
        {options.inlines || options.source_lines, options.source_lines, options.sought_code},
        progress);
    progress.stage("checking stacks");
    judge_callchains(recording->attributes(), notes, profile);
  }

  profile.backing = std::move(recording);
  return profile;
}

}  // namespace hotline::ingest
