#include "gpu/live/process_loads.h"

namespace hotline::gpu::live {
namespace {

constexpr Time kPatience = 10 * kNanosPerSecond;

}  // namespace

void ProcessLoads::add(const Quantity& quantity, Reading reading, bool is_used, Tracks& tracks) {
  History& history =
      processes_.try_emplace({quantity.device, *quantity.process}, History{reading.begin})
          .first->second;
  history.last = reading.end;
  if (!history.used.contains(quantity.name)) {
    if (reading.value == 0 && !is_used) return;
    history.used.insert(quantity.name);
    if (history.first < reading.begin) tracks.add(quantity, {history.first, reading.begin, 0});
  }
  tracks.add(quantity, reading);
}

void ProcessLoads::forget_old(Time now) {
  std::erase_if(processes_, [&](const auto& entry) { return entry.second.last + kPatience < now; });
}

}  // namespace hotline::gpu::live
