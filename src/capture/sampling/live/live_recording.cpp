#include "capture/sampling/live/live_recording.h"

#include "capture/describe_machine.h"

namespace hotline::capture {
namespace {

Origin origin_of(const perfdata::Features& machine) {
  return {.host_name = machine.host_name,
          .kernel_release = machine.os_release,
          .architecture = kHostArchitecture};
}

}  // namespace

LiveRecording::LiveRecording(const SamplingOptions& sampling, const GpuLoadOptions& gpu,
                             Time interval, bool names_inlines)
    : target_(sampling.target),
      sampler_(system_, sampling, std::nullopt),
      sink_(sampler_.events().roles, sampling.call_graph->source != StackSource::None),
      writer_(origin_of(describe_machine(system_, sampling.clock)), names_inlines) {
  if (auto source = open_gpu_load(gpu)) sources_.push_back(std::move(source));
  sampler_.start(sink_, sources_);
  sink_.take({});  // The first interval begins only now that the events are on.
  // Waking up is costly, and only deep stacks need it to be prompt. A ring that fills ends the
  // wait.
  const auto round =
      static_cast<int>(std::clamp<Time>(interval / 20'000'000, kRoundMilliseconds, 100));
  pumping_ = std::async(std::launch::async, [this, round] {
    while (!is_ending_) sampler_.pump({}, sampler_.joins_stacks() ? kRoundMilliseconds : round);
  });
}

LiveRecording::~LiveRecording() {
  is_ending_ = true;
  if (pumping_.valid()) pumping_.wait();
  sampler_.stop();
}

LiveProfile LiveRecording::take(const Profile& earlier, Profile spare) {
  if (pumping_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) pumping_.get();
  taken_ = sink_.take(std::move(taken_));
  return writer_.write(taken_, earlier, std::move(spare));
}

void LiveRecording::set_paused(bool is_paused) {
  sampler_.set_enabled(!is_paused);
  sink_.set_paused(is_paused);
}

}  // namespace hotline::capture
