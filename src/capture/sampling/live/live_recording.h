// A recording that never reaches a file: it runs on threads of its own, and gives a profile of
// the time since it was last asked.
#pragma once

#include <atomic>
#include <future>
#include <optional>

#include "capture/sampling/gpu_load.h"
#include "capture/sampling/live/live_sink.h"
#include "capture/sampling/live/profile_writer.h"
#include "capture/sampling/sampler.h"

namespace hotline::capture {

class LiveRecording {
 public:
  // `interval` is how often take() will be called.
  LiveRecording(const SamplingOptions& sampling, const GpuLoadOptions& gpu, Time interval,
                bool names_inlines);
  LiveRecording(const LiveRecording&) = delete;
  LiveRecording& operator=(const LiveRecording&) = delete;
  ~LiveRecording();

  SampledEvents events() const { return sampler_.events(); }
  const std::vector<std::string>& remarks() const { return sampler_.remarks(); }
  // False once all the tasks that it watches have ended.
  bool has_target() const {
    return !target_.has_tasks() || host::target_is_running(system_, target_);
  }

  // Ends an interval. One thread calls it at a time. Throws what stopped the sampling.
  // The arguments are those of ProfileWriter::write().
  LiveProfile take(const Profile& earlier, Profile spare);

  // Any thread may call this.
  void set_paused(bool is_paused);

 private:
  host::System system_;
  host::Target target_;
  std::vector<std::unique_ptr<SeriesSource>> sources_;
  Sampler sampler_;
  LiveSink sink_;
  Interval taken_;
  ProfileWriter writer_;
  std::atomic<bool> is_ending_ = false;
  std::future<void> pumping_;
};

}  // namespace hotline::capture
