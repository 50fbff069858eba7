// Figures over time, and stretches of time with a label: GPU load, counters and GPU work.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/ids.h"

namespace hotline {

// The figure's mean over [begin, end). Where no reading covers a time, the figure is unknown.
struct Reading {
  Time begin = 0;
  Time end = 0;
  double value = 0;
};

enum class SeriesRole : uint8_t {
  EngineBusy,  // Percent of the time that a GPU engine worked: these decide when a GPU is idle.
  Other,
};

struct Series {
  std::string name;
  std::string unit;
  std::string device;  // The GPU that it describes; empty for a CPU counter.
  SeriesRole role = SeriesRole::Other;
  std::optional<int32_t> pid;  // Set if it describes one process rather than the device.
  // The source says nothing about stretches shorter than this, however often it was read.
  Time resolution = 0;
  std::vector<Reading> readings;  // In order of time, without overlap.
};

struct Span {
  Time begin = 0;
  Time end = 0;
  std::string device;
  std::string label;
};

}  // namespace hotline
