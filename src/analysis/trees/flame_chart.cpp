#include "analysis/trees/flame_chart.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/parallel.h"

namespace hotline::analysis {

Time usual_sample_time(const Profile& profile, std::span<const ThreadRows> threads) {
  constexpr size_t kEnoughGaps = 100'000;
  const Samples& samples = profile.samples;
  std::vector<Time> gaps;
  for (const ThreadRows& thread : threads) {
    for (size_t at = 0; at < thread.rows.size() && gaps.size() < kEnoughGaps; ++at) {
      const uint32_t row = thread.rows[at];
      const Event& event = profile.events[samples.event[row]];
      if (event.is_waiting) continue;
      if (event.unit == EventUnit::Nanoseconds) {
        gaps.push_back(samples.period[row]);
      } else if (event.seconds_per_sample) {
        return std::max<Time>(1, *event.seconds_per_sample * kNanosPerSecond);
      } else if (at > 0) {
        gaps.push_back(samples.time[row] - samples.time[thread.rows[at - 1]]);
      }
    }
  }
  if (gaps.empty()) return 1;
  const auto middle = gaps.begin() + gaps.size() / 2;
  std::ranges::nth_element(gaps, middle);
  return std::max<Time>(1, *middle);
}

FlameChart::FlameChart(const Profile& profile, const Frames& frames,
                       std::span<const ThreadRows> threads, uint32_t waiting_frame)
    : profile_(profile),
      frames_(frames),
      threads_(threads),
      waiting_frame_(waiting_frame),
      usual_time_(usual_sample_time(profile, threads)) {}

// Slices come as they end. A sample ends what it stands for, but a wait begins it.
template <typename Visit>
void FlameChart::for_each_slice(const ThreadRows& thread, Visit visit) const {
  const Samples& samples = profile_.samples;
  SampleFrames reader(profile_, frames_);
  std::vector<uint32_t> open;
  std::vector<Time> begins;
  std::vector<uint32_t> waiting;
  Time now = 0;
  const auto close_down_to = [&](size_t depth) {
    for (auto at = static_cast<uint32_t>(open.size()); at-- > depth;) {
      if (begins[at] < now) visit(Slice{begins[at], now, open[at], at});
    }
  };
  for (size_t index = 0; index < thread.rows.size(); ++index) {
    const uint32_t row = thread.rows[index];
    const Event& event = profile_.events[samples.event[row]];
    const Time length = event.unit == EventUnit::Nanoseconds ? samples.period[row] : usual_time_;
    const Time time = samples.time[row];
    Time begin = event.is_waiting ? time : time - std::min(time, length);
    Time end = event.is_waiting ? time + length : time;
    std::span<const uint32_t> frames = reader.of_row(thread.rows, index);
    if (event.is_waiting) {
      // Short waits are recorded as one sum, which must not cover what ran between them.
      if (index + 1 < thread.rows.size()) end = std::min(end, samples.time[thread.rows[index + 1]]);
      waiting.assign(frames.begin(), frames.end());
      waiting.push_back(waiting_frame_);
      frames = waiting;
    }
    const bool follows = !open.empty() && begin <= now + usual_time_ / 2;
    const size_t shared = follows ? std::ranges::mismatch(frames, open).in1 - frames.begin() : 0;
    close_down_to(shared);
    if (follows || begin < now) begin = now;
    open.assign(frames.begin(), frames.end());
    begins.resize(open.size());
    std::fill(begins.begin() + shared, begins.end(), begin);
    now = std::max(begin, end);
  }
  close_down_to(0);
}

Time FlameChart::shortest_kept(size_t most) const {
  using Counts = std::array<size_t, 65>;  // By the bits that a length takes.
  std::vector<Counts> counts(threads_.size());
  parallel_for(threads_.size(), [&](size_t index) {
    for_each_slice(threads_[index], [&](const Slice& slice) {
      if (slice.depth > 0) ++counts[index][std::bit_width(slice.end - slice.begin)];
    });
  });
  size_t kept = 0;
  for (size_t bits = 64; bits-- > 0;) {
    for (const Counts& some : counts) kept += some[bits];
    if (kept > most) return Time{1} << bits;
  }
  return 0;
}

std::vector<Slice> FlameChart::slices(const ThreadRows& thread, Time shortest) const {
  std::vector<Slice> slices;
  for_each_slice(thread, [&](const Slice& slice) {
    if (slice.depth == 0 || slice.end - slice.begin >= shortest) slices.push_back(slice);
  });
  std::ranges::sort(slices, {}, [](const Slice& it) { return std::pair(it.begin, it.depth); });
  return slices;
}

}  // namespace hotline::analysis
