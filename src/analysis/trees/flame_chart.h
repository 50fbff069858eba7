// One thread's samples as calls over time: neighbours that share a stack's beginning are taken to
// have run without a break in those functions.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/stacks/sample_frames.h"
#include "base/function_ref.h"

namespace hotline::analysis {

struct Slice {
  Time begin = 0;
  Time end = 0;
  uint32_t frame = 0;
  uint32_t depth = 0;
};

// The time that a sample of an event stands for where its period is not one: what was asked for
// when recording, or else the median gap between a thread's samples.
Time usual_sample_time(const Profile& profile, std::span<const ThreadRows> threads);

class FlameChart {
 public:
  // A wait gets `waiting_frame` on top of its stack.
  FlameChart(const Profile& profile, const Frames& frames, std::span<const ThreadRows> threads,
             uint32_t waiting_frame);

  // The length that an inner slice needs so that at most `most` of them have it; 0 if all fit.
  Time shortest_kept(size_t most) const;

  // Outermost slices, and inner ones of at least `shortest`. They nest, and come as they begin.
  std::vector<Slice> slices(const ThreadRows& thread, Time shortest) const;

 private:
  template <typename Visit>
  void for_each_slice(const ThreadRows& thread, Visit visit) const;

  const Profile& profile_;
  const Frames& frames_;
  std::span<const ThreadRows> threads_;
  uint32_t waiting_frame_;
  Time usual_time_;
};

}  // namespace hotline::analysis
