// What a GPU did over time, whichever file or live source told it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/series.h"

namespace hotline::gpu {

enum class Clock : uint8_t {
  None,  // Times count from the start of the log.
  // A CPU clock. OA files do not say which; their recorders use CLOCK_MONOTONIC unless told.
  Monotonic,
  // A date and time of day without a zone, as nanoseconds since the epoch if it were UTC.
  LocalWall,
  Wall,  // Nanoseconds since the Unix epoch: the log named its zone.
};

struct Activity {
  std::string source;  // "nvidia-smi dmon log"
  Clock clock = Clock::None;
  std::vector<Series> series;  // None is empty.
  std::vector<Span> spans;
  // What had to be assumed, and what is damaged or missing: a line each, for the user.
  std::vector<std::string> notes;
};

// What a file can fail to say.
struct ReadOptions {
  std::optional<Time> interval;      // Between the samples of a log without times.
  std::vector<std::string> columns;  // The names for a log without a header.
  std::string metrics_folder;        // More metric definitions, for an OA recording.
};

// Reads an OA recording or a log of any kind, told apart by content. "-" is standard input.
Activity read_activity(const std::string& path, const ReadOptions& options);

}  // namespace hotline::gpu
