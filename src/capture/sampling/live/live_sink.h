// Gathers a Sampler's results in memory, an interval at a time. Any thread may take them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <string>

#include "capture/sampling/live/interval.h"
#include "capture/sampling/sample_sink.h"

namespace hotline::capture {

class LiveSink final : public SampleSink {
 public:
  LiveSink(std::vector<notes::EventRole> roles, bool keeps_stacks);

  // Ends the interval, and begins the next in the memory of `spare`.
  Interval take(Interval spare);
  // Paused time is no part of an interval.
  void set_paused(bool is_paused);

  bool allows_short_copies() const override { return true; }
  void add_sample(const Sample& sample, const Processes& processes) override;
  void add_record(perfdata::Record record) override;
  void add_loss(uint64_t count, Time time) override;
  void add_overload(const notes::Overload& overload) override;
  void add_measured(const notes::Measured& measured) override;
  void add_warning(std::string_view warning) override;
  void flush(const Processes& /*processes*/) override {}
  void finish(std::span<const uint64_t> /*lost*/, Time /*time*/) override {}

 private:
  // The mapping of the frame before, which is most often that of the next.
  struct LastMapping {
    const Process* process = nullptr;
    const Mapping* mapping = nullptr;
    uint32_t module = 0;
  };

  void add_frame(RuntimeAddress address, const Process* process, Privilege privilege,
                 bool is_return_address, LastMapping& last);
  void number_frames();
  uint32_t thread_of(TaskIds task);
  std::string name_of(int32_t tid) const;
  void add_stack(const Sample& sample, const Process* own, const Process& kernel,
                 LastMapping& last);
  void count_time();

  std::vector<notes::EventRole> roles_;
  bool keeps_stacks_;

  std::mutex mutex_;
  Interval interval_;
  std::vector<Place> unnumbered_;  // They follow the interval's frames.
  absl::flat_hash_map<Place, uint32_t> places_;
  absl::flat_hash_map<const Binary*, uint32_t> modules_;
  absl::flat_hash_map<int32_t, uint32_t> threads_;
  absl::flat_hash_map<int32_t, std::string> names_;
  // A thread is sampled for a moment after its exit, so its name stays for one more interval.
  absl::flat_hash_set<int32_t> ended_;
  absl::flat_hash_set<int32_t> ended_before_;
  std::vector<std::string> warnings_;
  Time counted_until_;
  bool is_paused_ = false;
};

}  // namespace hotline::capture
