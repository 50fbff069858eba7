#include "text/overview.h"

#include "analysis/short_names.h"
#include "base/counted.h"
#include "base/printable.h"
#include "base/utf8.h"
#include "profile/seconds.h"

namespace hotline::text {
namespace {

constexpr size_t kLongestName = 60;

std::string seconds(Time time) { return fmt::format("{:.3f} s", in_seconds(time)); }

// A time where it is known, else a percentage.
std::string amount(const analysis::Share& share) {
  return share.time ? seconds(*share.time) : fmt::format("{:.1f}%", share.percent);
}

std::string short_name(const Function& function) {
  const std::string& whole = function.name;
  std::string name = whole.size() > kLongestName ? analysis::without_arguments(whole) : whole;
  if (name.size() > kLongestName) name = std::string(cut_to(name, kLongestName - 3)) + "...";
  return printable(name);
}

void write_functions(const analysis::Overview& overview, const Profile& profile, TextBuffer& out) {
  if (overview.functions.empty()) return;
  out.format("\nOn the CPU{}\n", overview.cpu_time ? ": " + seconds(*overview.cpu_time)
                                                   : ", by " + printable(overview.event));
  out.format("{:>11}{:>8}{:>11}  function\n", "self", "share", "total");
  for (const analysis::HotFunction& row : overview.functions) {
    const Function& function = profile.functions[row.function];
    out.format("{:>11}{:>7.1f}%{:>11}  {} ({})\n", amount(row.self), row.self.percent,
               amount(row.total), short_name(function),
               printable(profile.modules[function.module].name));
  }
}

void write_waits(const analysis::Overview& overview, const Profile& profile, TextBuffer& out) {
  if (overview.waits.empty()) return;
  out.format("\nWaiting, summed over threads: {}\n", seconds(overview.waiting_time));
  for (const analysis::WaitingPlace& place : overview.waits) {
    out.format("{:>11}{:>7.1f}%  {}: {}", amount(place.share), place.share.percent,
               printable(place.thread_name), short_name(profile.functions[place.caller]));
    if (place.call.valid()) out.format(", in {}", short_name(profile.functions[place.call]));
    out.put('\n');
  }
}

}  // namespace

void write_overview(const analysis::Overview& overview, const Profile& profile,
                    const RunTimes& times, TextBuffer& out) {
  out.format("\nElapsed: {}", seconds(times.elapsed));
  if (times.user && times.kernel) {
    out.format(" ({} in user code, {} in the kernel)", seconds(*times.user),
               seconds(*times.kernel));
  }
  out.put('\n');
  write_functions(overview, profile, out);
  write_waits(overview, profile, out);
}

void write_overview_verdict(const analysis::Overview& overview, TextBuffer& out) {
  constexpr uint64_t kEnoughSamples = 100;
  out.put("\nVerdict: ");
  if (overview.samples == 0) {
    out.put("too little ran to be sampled; run for longer, or raise -F\n");
    return;
  }
  out.format("{} of {}, ", counted(overview.samples, "sample"), printable(overview.event));
  overview.lost_samples == 0 ? out.put("none lost") : out.format("{} lost", overview.lost_samples);
  if (overview.complete_stacks) {
    out.format(", {:.1f}% of stacks complete", *overview.complete_stacks);
  }
  if (overview.samples < kEnoughSamples) out.put("; so few give rough shares, so raise -F");
  out.put('\n');
}

}  // namespace hotline::text
