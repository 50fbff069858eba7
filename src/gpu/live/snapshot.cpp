#include "gpu/live/snapshot.h"

#include <algorithm>

#include "gpu/summary.h"

namespace hotline::gpu::live {
namespace {

template <typename Item, typename Key>
Item& find_or_add(std::vector<Item>& items, const Key& key, Key Item::* member) {
  const auto found = std::ranges::find(items, key, member);
  return found != items.end() ? *found : items.emplace_back(Item{key});
}

}  // namespace

Snapshot make_snapshot(std::span<const Track> tracks, Time begin, Time end,
                       std::string_view device_filter) {
  Snapshot snapshot{begin, end};
  for (const auto& [quantity, readings] : tracks) {
    if (quantity.device.find(device_filter) == std::string::npos) continue;
    // A driver may report one of its own periods late; what is older than that is history.
    const Time lateness = readings.back().end < end ? std::min(begin, quantity.resolution) : 0;
    const std::optional<double> mean = mean_between(readings, begin - lateness, end);
    if (!mean) continue;
    const FigureValue figure{quantity.name, quantity.unit, quantity.role, *mean};
    DeviceSnapshot& device = find_or_add(snapshot.devices, quantity.device, &DeviceSnapshot::name);
    if (!quantity.process) {
      device.figures.push_back(figure);
      continue;
    }
    ProcessSnapshot& process =
        find_or_add(device.processes, *quantity.process, &ProcessSnapshot::process);
    process.figures.push_back(figure);
    if (figure.role == SeriesRole::EngineBusy)
      process.busiest_engine = std::max(process.busiest_engine, figure.value);
  }
  for (DeviceSnapshot& device : snapshot.devices) {
    std::ranges::stable_sort(device.figures, {}, &FigureValue::role);
    std::ranges::stable_sort(device.processes, std::greater(), &ProcessSnapshot::busiest_engine);
  }
  return snapshot;
}

}  // namespace hotline::gpu::live
