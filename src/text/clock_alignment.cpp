#include "text/clock_alignment.h"

#include <fmt/core.h>

#include "profile/seconds.h"
#include "text/duration.h"

namespace hotline::text {
namespace {

using analysis::Alignment;

constexpr std::string_view kAssumed = "is assumed to start with the recording";

std::string_view clock_name(int32_t clock) {
  if (clock == CLOCK_MONOTONIC_RAW) return "raw monotonic";
  return clock == CLOCK_BOOTTIME ? "boot" : "monotonic";
}

// None of the flags about clocks moves a file of counts.
std::string how_counts_placed(Alignment alignment) {
  if (alignment == Alignment::ByCpuClock) return "is lined up by its times";
  return fmt::format("{}, which is not on the monotonic clock (record with -k mono)", kAssumed);
}

std::string how_placed(Alignment alignment, const analysis::ClockOptions& clocks) {
  switch (alignment) {
    case Alignment::ByCpuClock:
      return fmt::format("is lined up by its times, taken to be on the {} clock (--gpu-clock)",
                         clock_name(clocks.oa_clock));
    case Alignment::ByLocalTime:
      return fmt::format("is lined up by its timestamps, taken to be in {} (--gpu-zone)",
                         clocks.zone.empty() ? "the local zone" : "zone " + clocks.zone);
    case Alignment::ByWallClock:
      return "is lined up by its timestamps";
    case Alignment::AtOffset:
      return fmt::format("starts at {} s, as --gpu-offset says", in_seconds(*clocks.gpu_offset));
    case Alignment::FileHasNoClock:
      return fmt::format("{}, as it has no clock", kAssumed);
    case Alignment::NoWallReference:
      return fmt::format(
          "{}, which has no clock reference (record with -k mono, or give "
          "--gpu-offset)",
          kAssumed);
    case Alignment::OtherCpuClock:
      return fmt::format(
          "{}, which is not on the {} clock (record with -k mono, or give "
          "--gpu-clock or --gpu-offset)",
          kAssumed, clock_name(clocks.oa_clock));
    case Alignment::Recorded:
    case Alignment::Alone:
      break;
  }
  return {};
}

}  // namespace

std::vector<std::string> alignment_lines(const analysis::Timeline& timeline) {
  std::vector<std::string> lines;
  for (const analysis::TimedSource& source : timeline.sources) {
    const Alignment alignment = source.alignment;
    const bool has_cpu_clock =
        alignment == Alignment::ByCpuClock || alignment == Alignment::OtherCpuClock;
    const std::string how = has_cpu_clock && !source.is_gpu
                                ? how_counts_placed(alignment)
                                : how_placed(alignment, timeline.clocks);
    if (how.empty()) continue;
    std::string& line = lines.emplace_back(fmt::format("{} {}.", source.name, how));
    if (!source.misses_recording) continue;
    const bool is_before = source.end <= 0;
    line += fmt::format(
        " That puts all of it {} {} the recording.",
        duration_text(is_before ? -source.end : source.begin - timeline.recording_length),
        is_before ? "before" : "after");
  }
  return lines;
}

}  // namespace hotline::text
