// Puts the drained records of all CPUs into order, follows the processes, makes the stacks and the
// waits, and hands everything to the sink.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "capture/sampling/draining/batch.h"
#include "capture/sampling/options.h"
#include "capture/sampling/sample_sink.h"
#include "capture/sampling/setup/open_events.h"
#include "capture/sampling/waits.h"

namespace hotline::capture {

class Processor {
 public:
  // `attributes` has one for each of `events`. All the arguments must outlive this object.
  Processor(const SamplingOptions& options, std::span<const OpenEvent> events,
            const perfdata::Attributes& attributes, SampleSink& sink);

  void process(Batch& batch);
  // See StackMaker. Any thread may ask.
  bool joins_often() const { return stacks_ && stacks_->joins_often(); }
  // Once the events are off, and their last batch has been processed.
  void finish();

 private:
  void on_sample(Channel channel, perfdata::Record record);
  void on_record(Channel channel, perfdata::Record record);
  void on_switch(const Switched& switched, const RecordSuffix& suffix);
  void on_wait(const Wait& wait);
  void count_dropped(const Batch& batch);
  void end_round();

  const SamplingOptions& options_;
  std::span<const OpenEvent> events_;
  const perfdata::Attributes& attributes_;
  SampleSink& sink_;
  size_t sampled_count_;

  Processes processes_;
  std::optional<StackMaker> stacks_;
  Waits waits_;
  Callchain callchain_;
  Batch early_;  // Records from past the horizon, which another CPU's may yet precede.
  std::vector<uint64_t> dropped_;  // By event.
  PerChannel<uint64_t> lost_;
  Time horizon_ = 0;
  Time flushed_at_ = 0;
  Time tidied_at_ = 0;
};

}  // namespace hotline::capture
