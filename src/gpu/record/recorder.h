// Copies an OA stream into a file that IGT's readers open, with clock correlations in between.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "gpu/record/command_fifo.h"
#include "gpu/record/oa_unit.h"

namespace hotline::gpu::record {

struct RecorderOptions {
  std::string path;  // Empty for IGT's default.
  clockid_t clock = CLOCK_MONOTONIC;
  Time correlation_period = kNanosPerSecond;
  std::optional<Time> duration;
  // Either of these keeps only the newest records, in memory, until the end or a dump command.
  std::optional<size_t> ring_bytes;
  std::string fifo_path;
  std::function<void(std::string_view)> warn;
};

class Recorder {
 public:
  // The unit's stream has started. Without a ring, the file is whole at any moment from here on.
  Recorder(OaUnit& unit, RecorderOptions options);

  // Records until the time is up, a command says so, or one of `stops` becomes readable.
  void run(std::span<const int> stops);

  const std::string& path() const { return options_.path; }
  uint64_t reports() const { return reports_; }
  uint64_t losses() const { return losses_; }

 private:
  void drain();
  void correlate();
  void keep(std::string_view records);
  void dump(const std::string& path);
  // False after "quit".
  bool obey_commands();

  OaUnit& unit_;
  RecorderOptions options_;
  std::string header_;
  std::optional<CommandFifo> fifo_;
  Descriptor file_;
  std::string ring_;
  size_t ring_start_ = 0;
  std::string last_dropped_correlation_;
  uint64_t reports_ = 0;
  uint64_t losses_ = 0;
};

}  // namespace hotline::gpu::record
