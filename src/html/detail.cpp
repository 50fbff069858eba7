#include "html/detail.h"

#include <algorithm>

namespace hotline::html {
namespace {

using analysis::round_step;

constexpr size_t kManySamples = 250'000;
constexpr size_t kVeryManySamples = 2'500'000;

constexpr size_t kUsualBuckets = 5'000;
constexpr size_t kSamplesForUsualBuckets = 600'000;  // More samples begin with fewer buckets.
constexpr size_t kMostBuckets = 200'000;
// A wait, and for the load any sample, adds a cell for each bucket that it spans.
constexpr size_t kMostSpannedBuckets = 400'000;
constexpr Time kHeatMapStep = kNanosPerSecond / 50;

constexpr size_t kFewestNodes = 7'500;

// The front end comes on top of these.
constexpr size_t kMostBytes = 9'800'000;
constexpr size_t kMostBytesForVeryManySamples = 19'800'000;
constexpr size_t kMostCells = 4'000'000;

size_t most_nodes_for(size_t samples) {
  if (samples > kVeryManySamples) return 30'000;
  return samples > kManySamples ? 120'000 : 500'000;
}

struct ThreadTime {
  double running = 0;
  double waiting = 0;
};

ThreadTime sampled_thread_time(const analysis::Tracks& tracks) {
  ThreadTime time;
  for (const analysis::EventSet& set : tracks.sets()) {
    const Event& event = tracks.profile().events[set.events.front()];
    const Time mean =
        analysis::sampled_time(event, set.weight.period / set.weight.samples).value_or(0);
    (event.is_waiting ? time.waiting : time.running) +=
        static_cast<double>(mean) * static_cast<double>(set.weight.samples);
  }
  return time;
}

}  // namespace

Detail finest_detail(const analysis::Tracks& tracks, const analysis::Timeline& timeline) {
  const size_t samples = tracks.profile().samples.size();
  const Time length = timeline.recording_length;
  const ThreadTime time = sampled_thread_time(tracks);
  const auto least_step = [&](double spanned) {
    return std::max(length / kMostBuckets, static_cast<Time>(spanned / kMostSpannedBuckets));
  };
  const size_t buckets =
      std::min(kUsualBuckets, kUsualBuckets * kSamplesForUsualBuckets / (samples + 1) + 1);
  const Time step = std::max(std::min(length / buckets, kNanosPerSecond), least_step(time.waiting));
  const Time load_step =
      std::max(std::min(step, kHeatMapStep), least_step(time.running + time.waiting));
  return {round_step(step), round_step(load_step), most_nodes_for(samples)};
}

std::optional<Detail> coarser_detail(const Detail& detail, const PageSize& size,
                                     const analysis::Timeline& timeline) {
  const size_t most_bytes =
      size.samples > kVeryManySamples ? kMostBytesForVeryManySamples : kMostBytes;
  if (size.bytes <= most_bytes && size.most_cells <= kMostCells) return std::nullopt;

  const Time longest_useful = round_step(timeline.recording_length / 20);
  Detail coarser = detail;
  if (detail.step < std::min(kNanosPerSecond, longest_useful)) {
    coarser.step = std::min({detail.step * 10, kNanosPerSecond, longest_useful});
  } else if (detail.most_nodes > kFewestNodes) {
    coarser.most_nodes = detail.most_nodes / 4;
  } else if (detail.step < longest_useful) {
    coarser.step = round_step(detail.step + 1);
  } else {
    return std::nullopt;
  }
  coarser.load_step = std::max(detail.load_step, round_step(coarser.step / 10));
  return coarser;
}

}  // namespace hotline::html
