// A loaded recording: tables that refer to each other by id and never change once loaded. Every
// reader fills one, and every analysis starts from one. Ids never depend on the thread count.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/architecture.h"
#include "base/cpu_place.h"
#include "profile/code.h"
#include "profile/ids.h"
#include "profile/samples.h"
#include "profile/series.h"
#include "profile/task_events.h"

namespace hotline {

// One instant on two clocks, which lines the recording up with logs.
struct ClockReference {
  int32_t clock_id = 0;  // CLOCK_*
  Time time = 0;
  uint64_t wall_nanos = 0;  // Since the Unix epoch.
};

// The machine and the command that were recorded. Unknown text is empty.
struct Origin {
  std::string host_name;
  std::string kernel_release;
  std::string cpu_model;
  Architecture architecture = Architecture::Other;
  std::vector<std::string> command;  // The recorder's command line.
  std::vector<CpuPlace> cpus;        // By CPU number.
  std::optional<int32_t> clock_id;   // CLOCK_*; empty for perf's own clock.
  std::optional<ClockReference> clock_reference;
  // When the recording file was last written, in nanoseconds since the Unix epoch.
  std::optional<uint64_t> written_at;
};

// What keeps a profile from being the whole truth.
struct Diagnostics {
  std::vector<std::string> warnings;  // Damage to the file, a line each.
  bool tells_losses = true;           // False for text, which does not say what was lost.
  uint64_t lost_records = 0;          // Dropped by the kernel because a ring was full.
  uint64_t lost_samples = 0;          // The best count of the samples that are missing.
  uint64_t throttles = 0;
  uint64_t aux_bytes = 0;                        // Hardware trace that was skipped.
  std::map<uint32_t, uint64_t> unknown_records;  // Count by record type.

  // Of the samples whose user stack was loaded: how many, and those that miss the thread's entry.
  uint64_t user_stacks = 0;
  uint64_t stacks_beyond_copy = 0;       // Deeper than the stack memory that was recorded.
  uint64_t stacks_without_rules = 0;     // Ended in code whose unwind rules are missing.
  uint64_t stacks_beyond_limit = 0;      // Deeper than the kernel or the hardware records.
  uint64_t stacks_without_pointers = 0;  // Followed frame pointers through code that keeps none.
};

struct Profile {
  Origin origin;
  Diagnostics diagnostics;

  Table<EventId, Event> events;
  Table<ThreadId, Thread> threads;
  Samples samples;
  Stacks stacks;
  Time first_sample_time = 0;
  Time last_sample_time = 0;

  Table<ModuleId, Module> modules;
  Table<LocationId, Location> locations;
  Table<FunctionId, Function> functions;
  Table<SourceFileId, std::string> source_files;
  std::vector<SourceFrame> source_frames;

  std::vector<TaskEvent> task_events;  // Optional; in order of time.
  std::vector<Series> series;
  std::vector<Span> spans;

  Bytes tracing_data;                   // The formats of the tracepoints.
  std::shared_ptr<const void> backing;  // Keeps the bytes that the tables point at alive.

  // Empty if unknown.
  const std::string& host_of(ThreadId thread) const {
    return threads[thread].host.empty() ? origin.host_name : threads[thread].host;
  }

  std::span<const SourceFrame> source_frames_of(const Location& location) const {
    return std::span(source_frames)
        .subspan(location.first_source_frame, location.source_frame_count);
  }
};

// The row numbers of the samples in order of time; rows of equal time keep their order.
Column<uint32_t> rows_by_time(const Samples& samples);

}  // namespace hotline
