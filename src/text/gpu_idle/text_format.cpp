#include <algorithm>
#include <cmath>

#include "base/printable.h"
#include "profile/seconds.h"
#include "text/clock_alignment.h"
#include "text/duration.h"
#include "text/gpu_idle/gpu_idle.h"

namespace hotline::text {
namespace {

using analysis::GpuIdle;
using analysis::IdleCause;
using analysis::IdleExplanation;

constexpr size_t kBriefCauses = 3;
constexpr size_t kMostCauses = 20;
constexpr size_t kMostStretches = 10;
constexpr double kLeastShare = 0.005;

// With no digit finer than the source.
std::string seconds_text(Time time, const GpuIdle& gpu) {
  const double resolution = in_seconds(std::max<Time>(gpu.resolution, 1));
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(resolution) - 0.1)), 0, 6);
  // A sum of coarse readings is still known to a tenth of a second where it is shorter than one.
  const int shown = std::max(decimals, time % kNanosPerSecond == 0 ? 0 : 1);
  return fmt::format("{:.{}f}", in_seconds(time), shown);
}

void write_headline(const GpuIdle& gpu, double idle_below, TextBuffer& out) {
  const Time known = gpu.idle.total() + gpu.busy.total();
  out.put(printable(gpu.device));
  if (known == 0) {
    out.put(": its load during the recording is unknown.\n");
    return;
  }
  out.format(" was idle for {} s ({:.0f}%) and busy for {} s", seconds_text(gpu.idle.total(), gpu),
             analysis::percent(gpu.idle.total(), known), seconds_text(gpu.busy.total(), gpu));
  if (gpu.unknown * 2 >= gpu.resolution && gpu.unknown > 0) {
    out.format("; {} s are unknown", seconds_text(gpu.unknown, gpu));
  }
  out.format(".\nIdle: busiest engine under {}%. The source shows nothing shorter than {}.\n",
             idle_below, duration_text(gpu.resolution));
}

std::vector<IdleCause> shown_causes(const GpuIdle& gpu, size_t most, bool only_standing_out) {
  std::vector<IdleCause> shown;
  for (const IdleCause& cause : gpu.causes) {
    if (shown.size() == most || (only_standing_out && !cause.stands_out)) break;
    if (cause.idle_share >= kLeastShare) shown.push_back(cause);
  }
  return shown;
}

void write_causes(std::span<const IdleCause> causes, const GpuIdle& gpu, const Profile& profile,
                  TextBuffer& out) {
  if (causes.empty()) return;
  out.put("\n  While idle  While busy  Function\n");
  for (const IdleCause& cause : causes) {
    const Function& function = profile.functions[cause.function];
    out.format("  {:9.1f}%  {:>10}  {}  ({})", 100 * cause.idle_share,
               gpu.busy.total() > 0 ? fmt::format("{:.1f}%", 100 * cause.busy_share) : "-",
               printable(function.name), printable(profile.modules[function.module].name));
    if (cause.is_waiting) out.put("  waiting");
    if (cause.waits_in.valid()) out.put(" in " + printable(profile.functions[cause.waits_in].name));
    out.put('\n');
  }
}

void write_stretches(const GpuIdle& gpu, TextBuffer& out) {
  using analysis::TimeRange;
  std::vector<TimeRange> stretches = gpu.idle.all();
  if (stretches.empty()) return;
  if (stretches.size() > kMostStretches) {
    out.format("\nThe longest of {} idle stretches", stretches.size());
    std::ranges::stable_sort(stretches, std::greater(),
                             [](TimeRange each) { return each.end - each.begin; });
    stretches.resize(kMostStretches);
    std::ranges::sort(stretches, {}, &TimeRange::begin);
  } else {
    out.put("\nIdle stretches");
  }
  out.put(", in seconds from the start:\n");
  for (const TimeRange stretch : stretches) {
    out.format("  {:>10} - {}\n", seconds_text(stretch.begin, gpu), seconds_text(stretch.end, gpu));
  }
}

}  // namespace

std::vector<std::string> gpu_idle_notes(const IdleExplanation& explanation, const GpuIdle& gpu) {
  std::vector<std::string> notes;
  if (gpu.idle.total() == 0) return notes;
  if (!explanation.has_samples) return {"The cause needs a recording whose samples have times."};
  if (gpu.busy.total() == 0) {
    notes.emplace_back("The GPU was never busy, so there is nothing to compare with.");
  } else if (shown_causes(gpu, 1, true).empty()) {
    notes.emplace_back("No function or wait stands out while the GPU is idle.");
  }
  if (const size_t count = gpu.threads_left_out; count > 0) {
    notes.push_back(fmt::format("Left out: {} {} alike while idle and while busy.", count,
                                count == 1 ? "thread that waits" : "threads that wait"));
  }
  if (!explanation.has_waits && gpu.threads_while_idle && *gpu.threads_while_idle < 0.5) {
    notes.push_back(fmt::format(
        "The samples cover {:.0f}% of the idle time. The rest may be waiting, which this recording "
        "lacks: hotline run records it.",
        100 * *gpu.threads_while_idle));
  }
  return notes;
}

void write_gpu_idle(const IdleExplanation& explanation, const Profile& profile,
                    const analysis::Timeline& timeline, TextBuffer& out) {
  const auto write_lines = [&](const std::vector<std::string>& lines) {
    if (!lines.empty()) out.put('\n');
    for (const std::string& line : lines) out.format("{}\n", printable(line));
  };
  for (const GpuIdle& gpu : explanation.gpus) {
    if (&gpu != explanation.gpus.data()) out.put('\n');
    write_headline(gpu, explanation.idle_below, out);
    write_causes(shown_causes(gpu, kMostCauses, false), gpu, profile, out);
    write_stretches(gpu, out);
    write_lines(gpu_idle_notes(explanation, gpu));
  }
  write_lines(alignment_lines(timeline));
}

void write_gpu_idle_brief(const IdleExplanation& explanation, const Profile& profile,
                          TextBuffer& out) {
  for (const GpuIdle& gpu : explanation.gpus) {
    out.put('\n');
    write_headline(gpu, explanation.idle_below, out);
    write_causes(shown_causes(gpu, kBriefCauses, true), gpu, profile, out);
  }
}

}  // namespace hotline::text
