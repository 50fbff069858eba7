// Writes the recording of `stat record`, which perf reads too. The file is whole at all times, and
// at most a second behind.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "events/aggregation.h"
#include "events/counters.h"
#include "host/system.h"
#include "perfdata/writing/writer.h"

namespace hotline::capture {

struct CountSettings {
  events::Aggregation aggregation;
  bool scale = true;
  std::chrono::milliseconds interval{};
};

class CountWriter {
 public:
  // Throws if the path cannot be written. An earlier recording stays until the first round.
  CountWriter(const host::System& system, std::string path, const events::CounterSet& set,
              const CountSettings& settings);

  void add_round(const events::Round& totals);
  void finish() { writer_->commit(); }

 private:
  void begin(const events::Round& first);
  void write_event_updates();
  void write_maps();
  void write_configuration();

  const host::System& system_;
  const events::CounterSet& set_;
  CountSettings settings_;
  perfdata::Destination destination_;
  // The writer refers to these two.
  ByteWriter notes_;
  ByteWriter tracing_data_;
  std::optional<perfdata::Writer> writer_;
  std::optional<uint64_t> committed_at_;
};

}  // namespace hotline::capture
