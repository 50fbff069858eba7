#include "gpu/tracks.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/name_limits.h"

namespace hotline::gpu {

std::vector<Reading>& Tracks::readings_of(const Quantity& quantity) {
  const size_t longest =
      std::max({quantity.device.size(), quantity.name.size(), quantity.unit.size(),
                quantity.process ? quantity.process->name.size() : 0});
  if (longest > kLongestEventName)
    fail("a GPU's figure has a name of over {} bytes", kLongestEventName);
  const auto key = std::tie(quantity.device, quantity.name, quantity.unit, quantity.process);
  auto place = places_.find(key);
  if (place == places_.end()) {
    place = places_.emplace(key, tracks_.size()).first;
    tracks_.push_back({quantity});
  }
  return tracks_[place->second].readings;
}

std::vector<Track> Tracks::take() {
  std::vector<Track> taken;
  for (Track& track : tracks_) {
    if (!track.readings.empty()) taken.push_back(std::move(track));
  }
  tracks_.clear();
  places_.clear();
  return taken;
}

Time median(std::vector<Time> lengths) {
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

std::vector<Series> to_series(std::vector<Track> tracks) {
  std::vector<Series> all;
  for (auto& [quantity, readings] : tracks) {
    Series& series = all.emplace_back(Series{.name = quantity.name,
                                             .unit = quantity.unit,
                                             .device = quantity.device,
                                             .role = quantity.role,
                                             .resolution = quantity.resolution,
                                             .readings = std::move(readings)});
    if (const auto& process = quantity.process) {
      series.name = fmt::format("{}[{}] {}", process->name, process->pid, quantity.name);
      series.pid = process->pid;
    }
  }
  return all;
}

}  // namespace hotline::gpu
