#include "text/alignment.h"

#include <fmt/core.h>

namespace hotline::text {
namespace {

using analysis::Alignment;

std::string_view clock_name(int32_t clock) {
  if (clock == CLOCK_MONOTONIC_RAW) return "raw monotonic";
  return clock == CLOCK_BOOTTIME ? "boot" : "monotonic";
}

std::string how_placed(Alignment alignment, const analysis::ClockOptions& clocks) {
  constexpr std::string_view kAssumed = "is assumed to start with the recording";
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
      return fmt::format("starts at {} s, as --gpu-offset says",
                         static_cast<double>(*clocks.gpu_offset) / kNanosPerSecond);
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
    const std::string how = how_placed(source.alignment, timeline.clocks);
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

std::string duration_text(Time duration) {
  const double seconds = static_cast<double>(duration) / kNanosPerSecond;
  if (seconds >= 100) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 0.9995 || duration == 0) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.3g} ms", seconds * 1000);
}

}  // namespace hotline::text
