// The loop of `gpu top`: a snapshot of the GPUs in each period.
#pragma once

#include <optional>
#include <string>

#include "gpu/live/sampler.h"
#include "gpu/live/snapshot.h"

namespace hotline::gpu::live {

class Monitor {
 public:
  // Watches the devices whose name holds `device_filter`. Throws an Error if there is none.
  Monitor(const host::System& system, Time period, std::string device_filter);

  const std::vector<std::string>& devices() const { return devices_; }
  const std::vector<std::string>& notes() const { return sampler_.notes(); }

  // Waits for the end of the period. Nothing if `interrupt` becomes readable first.
  std::optional<Snapshot> next(int interrupt);

 private:
  Sampler sampler_;
  std::vector<std::string> devices_;
  Time period_;
  std::string device_filter_;
  Time last_poll_ = 0;
  Time due_ = 0;
};

}  // namespace hotline::gpu::live
