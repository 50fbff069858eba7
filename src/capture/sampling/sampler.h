// Samples a target. The caller's thread only drains the kernel's rings; a second thread unwinds
// and feeds the sink, and each SeriesSource has a thread too. Make any host::StopSignals and
// host::Workload first, since they must come before any thread.
#pragma once

#include <poll.h>

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "capture/sampling/draining/backlog.h"
#include "capture/sampling/draining/ring_set.h"
#include "capture/sampling/options.h"
#include "capture/sampling/sample_sink.h"
#include "capture/sampling/series_source.h"

namespace hotline::capture {

class Processor;

// Soon enough to open the files of a short-lived process, and to find its outer frames unchanged.
constexpr int kRoundMilliseconds = 10;

class Sampler {
 public:
  // Opens the events. `workload` has not been released yet; it is what is sampled, unless the
  // options name a target. If the kernel will be sampled, `expect_kernel` is called first: opening
  // the first event can take some 30 ms.
  Sampler(
      const host::System& system, SamplingOptions options, std::optional<host::Task> workload,
      FunctionRef<void()> expect_kernel = [] {});
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  SampledEvents events() const;
  const std::vector<std::string>& remarks() const { return remarks_; }

  // The sink and the sources are used until finish() or stop(). The sink may hold on to binaries,
  // and so must be destroyed before this object.
  void start(SampleSink& sink, std::span<const std::unique_ptr<SeriesSource>> sources);
  // Call this in a loop. It waits for a few milliseconds, or until one of `others` is ready, and
  // drains the rings. Throws what the sink threw.
  void pump(std::span<pollfd> others, int milliseconds = kRoundMilliseconds);
  // Whether stacks often have to be completed from their living threads, which takes short
  // rounds.
  bool joins_stacks() const;
  // One event, or all if the name is empty. False if there is no such event.
  bool set_enabled(bool enabled, std::string_view name = {});
  // Processes what is left and finishes the sink. Throws what the sink threw.
  void finish();
  // Ends the threads, and leaves the sink unfinished.
  void stop();

 private:
  std::vector<host::Task> watched_tasks() const;
  Batch find_prehistory() const;
  Batch drain(Time slack);
  void poll_source(SeriesSource& source, const std::stop_token& stop);

  host::System system_;
  SamplingOptions options_;
  std::optional<host::Task> workload_;  // Only if it is what is sampled.
  std::vector<std::string> remarks_;
  std::vector<OpenEvent> events_;
  perfdata::Attributes attributes_;
  std::optional<RingSet> rings_;
  size_t last_batch_size_ = 0;
  std::optional<int> priority_before_;

  Backlog backlog_;
  std::unique_ptr<Processor> processor_;
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_ = false;
  std::jthread processing_;
  std::vector<std::jthread> polling_;
};

}  // namespace hotline::capture
