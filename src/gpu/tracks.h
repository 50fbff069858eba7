// Collects readings under what they measure, for logs and live sources alike.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "profile/series.h"

namespace hotline::gpu {

constexpr Time kMillisecond = 1'000'000;
constexpr double kMebibyte = 1 << 20;

struct Process {
  int32_t pid = 0;
  std::string name;

  auto operator<=>(const Process&) const = default;
};

struct Quantity {
  std::string device;
  std::string name;
  std::string unit;
  SeriesRole role = SeriesRole::Other;
  std::optional<Process> process;
  Time resolution = 0;
};

struct Track {
  Quantity quantity;
  std::vector<Reading> readings;
};

class Tracks {
 public:
  // Quantities that differ only in role or resolution are one. The reference lasts until take().
  std::vector<Reading>& readings_of(const Quantity& quantity);
  void add(const Quantity& quantity, Reading reading) { readings_of(quantity).push_back(reading); }

  // Hands over those that have readings, in order of first mention.
  std::vector<Track> take();

 private:
  std::deque<Track> tracks_;
  std::map<std::tuple<std::string, std::string, std::string, std::optional<Process>>, size_t,
           std::less<>>
      places_;
};

// The middle one of these lengths, of which there is at least one.
Time median(std::vector<Time> lengths);

// The series of a process is named like "ffmpeg[1234] video busy".
std::vector<Series> to_series(std::vector<Track> tracks);

}  // namespace hotline::gpu
