// One interval of `gpu top`: a value for each figure, by device and process.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/tracks.h"

namespace hotline::gpu::live {

struct FigureValue {
  std::string name;
  std::string unit;
  SeriesRole role = SeriesRole::Other;
  double value = 0;
};

struct ProcessSnapshot {
  Process process;
  std::vector<FigureValue> figures;
  double busiest_engine = 0;
};

struct DeviceSnapshot {
  std::string name;
  std::vector<FigureValue> figures;
  std::vector<ProcessSnapshot> processes;  // The busiest first.
};

struct Snapshot {
  Time begin = 0;
  Time end = 0;
  std::vector<DeviceSnapshot> devices;
};

// From the tracks of one poll. Only devices whose name holds `device_filter` are kept.
Snapshot make_snapshot(std::span<const Track> tracks, Time begin, Time end,
                       std::string_view device_filter);

}  // namespace hotline::gpu::live
