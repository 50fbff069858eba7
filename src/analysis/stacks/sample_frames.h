// Samples one by one, for results that keep their order: each thread's rows, and each row's frames.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/filter.h"
#include "analysis/stacks/frames.h"

namespace hotline::analysis {

struct ThreadRows {
  ThreadId thread;             // Under its last name.
  std::vector<uint32_t> rows;  // In order of time.
};

// The threads that have selected samples, those with most first.
std::vector<ThreadRows> rows_by_thread(const Selection& selection);

// Holds scratch memory: one thread uses it at a time.
class SampleFrames {
 public:
  SampleFrames(const Profile& profile, const Frames& frames) : profile_(profile), frames_(frames) {}

  // Root first, and valid until the next call. They end where the sample was taken, which with
  // precise sampling is not always the stack's leaf.
  std::span<const uint32_t> of(StackId stack, LocationId location);
  std::span<const uint32_t> of_row(size_t row) {
    const Samples& samples = profile_.samples;
    return of(samples.stack.empty() ? StackId::none() : samples.stack[row], samples.location[row]);
  }
  // The same for rows[index], in a loop over `rows`, whose stacks it fetches ahead.
  std::span<const uint32_t> of_row(std::span<const uint32_t> rows, size_t index);

 private:
  const Profile& profile_;
  const Frames& frames_;
  std::vector<uint32_t> numbers_;  // Filled from the end.
};

}  // namespace hotline::analysis
