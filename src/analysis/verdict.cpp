#include "analysis/verdict.h"

#include <algorithm>
#include <numeric>

#include "analysis/matching/stable_names.h"
#include "analysis/weight.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

// Nearly every recording has a few odd stacks and a nameless corner. These do not mislead.
constexpr double kTolerablePercent = 1;

// For each module, the samples that are affected by its lack of names.
using Counts = Table<ModuleId, uint64_t>;

uint64_t count_samples(const Samples& samples) {
  if (samples.count.empty()) return samples.size();
  return std::reduce(samples.count.begin(), samples.count.end(), uint64_t{0});
}

// A flag for each location, by its function.
std::vector<uint8_t> flag_locations(const Profile& profile,
                                    FunctionRef<bool(const Function&)> test) {
  Table<FunctionId, uint8_t> functions;
  functions.reserve(profile.functions.size());
  for (const Function& function : profile.functions) functions.add(test(function));
  std::vector<uint8_t> flags;
  if (std::ranges::count(functions, 1) == 0) return flags;
  flags.reserve(profile.locations.size());
  for (const Location& location : profile.locations) flags.push_back(functions[location.function]);
  return flags;
}

// Counts every `stride`th sample under the module of its first flagged location, if it has one.
template <typename LocationsOf>
Counts count_flagged(const Profile& profile, std::span<const uint8_t> flags, size_t stride,
                     LocationsOf locations_of) {
  Counts sum(profile.modules.size());
  if (flags.empty()) return sum;
  PerWorker<Counts> workers;
  parallel_ranges(profile.samples.size(), stride << 15, [&](size_t begin, size_t end) {
    Counts& counts = workers.local(sum.size());
    for (size_t row = begin; row < end; row += stride) {
      const std::span<const LocationId> locations = locations_of(row);
      const auto found =
          std::ranges::find_if(locations, [&](LocationId id) { return flags[id.value] != 0; });
      if (found != locations.end())
        counts[profile.locations[*found].module] += profile.samples.count_of(row);
    }
  });
  for (const Counts* counts : workers.all())
    std::ranges::transform(sum, *counts, sum.begin(), std::plus());
  return sum;
}

Counts count_unnamed_samples(const Profile& profile) {
  const auto flags = flag_locations(profile, is_unnamed);
  return count_flagged(profile, flags, 1,
                       [&](size_t row) { return std::span(&profile.samples.location[row], 1); });
}

// Stripped libraries are on every stack, and a broken stack ends at an unmapped address. So a
// caller counts only if nothing is known of it, its module tells why, and that has not been said
// already.
Counts count_unnamed_callers(const Profile& profile, const Counts& own, uint64_t all) {
  const Samples& samples = profile.samples;
  if (samples.stack.empty()) return {};
  const auto flags = flag_locations(profile, [&](const Function& function) {
    const Module& module = profile.modules[function.module];
    return function.kind == FunctionKind::Unknown && !module.problem.empty() &&
           module.kind != ModuleKind::Unmapped &&
           percent(own[function.module], all) < kTolerablePercent;
  });
  const auto stack_of = [&](size_t row) { return profile.stacks[samples.stack[row]]; };
  // A probe of some 20,000 stacks nearly always shows that the rest need not be read.
  if (const size_t stride = samples.size() / 20'000; stride > 1) {
    const Counts probe = count_flagged(profile, flags, stride, stack_of);
    const uint64_t estimate = std::reduce(probe.begin(), probe.end()) * stride;
    if (percent(estimate, all) < kTolerablePercent / 2) return {};
  }
  return count_flagged(profile, flags, 1, stack_of);
}

Finding unnamed_finding(Flaw flaw, const Counts& counts, uint64_t samples) {
  Finding finding{.flaw = flaw};
  for (const ModuleId module : counts.ids()) {
    finding.count += counts[module];
    if (counts[module] > 0) finding.modules.push_back(module);
  }
  std::ranges::stable_sort(finding.modules, std::greater(),
                           [&](ModuleId id) { return counts[id]; });
  finding.percent = percent(finding.count, samples);
  return finding;
}

}  // namespace

std::vector<Finding> verdict(const Profile& profile) {
  const Diagnostics& told = profile.diagnostics;
  const uint64_t samples = count_samples(profile.samples);
  const auto of_stacks = [&](Flaw flaw, uint64_t count) {
    return Finding{flaw, count, percent(count, told.user_stacks)};
  };
  uint64_t unknown_records = 0;
  for (const auto& [type, count] : told.unknown_records) unknown_records += count;
  const Counts unnamed = count_unnamed_samples(profile);
  const Finding in_unnamed = unnamed_finding(Flaw::SamplesUnnamed, unnamed, samples);
  Finding under_unnamed = unnamed_finding(
      Flaw::CallersUnnamed, count_unnamed_callers(profile, unnamed, samples), samples);
  if (under_unnamed.count <= in_unnamed.count) under_unnamed.count = 0;  // The lesser trouble.

  std::vector<Finding> findings{
      {Flaw::SamplesLost, told.lost_samples,
       percent(told.lost_samples, samples + told.lost_samples)},
      {Flaw::RecordsLost, told.lost_samples == 0 ? told.lost_records : 0},
      {Flaw::Throttled, told.throttles},
      of_stacks(Flaw::StacksBeyondCopy, told.stacks_beyond_copy),
      of_stacks(Flaw::StacksWithoutRules, told.stacks_without_rules),
      of_stacks(Flaw::StacksBeyondLimit, told.stacks_beyond_limit),
      of_stacks(Flaw::StacksWithoutPointers, told.stacks_without_pointers),
      in_unnamed,
      under_unnamed,
      {Flaw::AuxSkipped, told.aux_bytes},
      {Flaw::RecordsUnknown, unknown_records},
  };
  std::erase_if(findings, [](const Finding& finding) {
    // Samples are lost in bursts, so even a few can hide a whole phase.
    const bool is_tolerable = finding.flaw != Flaw::SamplesLost && finding.percent &&
                              *finding.percent < kTolerablePercent;
    return finding.count == 0 || is_tolerable;
  });
  return findings;
}

}  // namespace hotline::analysis
