// Watches every GPU of this machine, through whichever sources each has.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/live/source.h"
#include "host/system.h"

namespace hotline::gpu::live {

struct SamplerOptions {
  Time period = 100 * kMillisecond;
  // Memory, sensors and NVIDIA GPUs are read no more often than this.
  Time detail_period = 0;
};

class Sampler {
 public:
  Sampler(const host::System& system, const SamplerOptions& options);

  // False if there is nothing to watch.
  bool has_sources() const { return !sources_.empty(); }
  const std::vector<std::string>& devices() const { return devices_; }
  // What cannot be measured, and the fix: a line each.
  const std::vector<std::string>& notes() const { return notes_; }

  // The readings that are new since the last call; the first call has none. `now` may be on any
  // clock that runs steadily. Some readings end before it, where a driver reports late.
  std::vector<Track> poll(Time now, bool is_last = false);

 private:
  SamplerOptions options_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::string> devices_;
  std::vector<std::string> notes_;
  std::optional<Time> last_poll_;
  Time last_details_ = 0;
};

}  // namespace hotline::gpu::live
