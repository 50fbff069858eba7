#include "analysis/verdict.h"

#include <algorithm>

#include "analysis/weight.h"
#include "base/parallel.h"

namespace hotline::analysis {
namespace {

// Nearly every recording has a few odd stacks and a nameless corner. These do not mislead.
constexpr double kTolerablePercent = 1;

// The samples that are affected by each module's lack of names.
struct Unnamed {
  explicit Unnamed(size_t modules) : own(modules), through_caller(modules) {}
  Table<ModuleId, uint64_t> own;
  Table<ModuleId, uint64_t> through_caller;
};

enum class Naming : uint8_t { Named, Unnamed, UnnamedByFault };

std::vector<Naming> naming_of_locations(const Profile& profile) {
  Table<FunctionId, Naming> functions;
  for (const Function& function : profile.functions) {
    if (function.kind != FunctionKind::Unknown && function.kind != FunctionKind::Stripped) {
      functions.add(Naming::Named);
      continue;
    }
    // Stripped libraries are on every stack, and a broken stack ends at an unmapped address, so a
    // caller counts only where nothing is known of it and its module tells why.
    const Module& module = profile.modules[function.module];
    const bool by_fault = function.kind == FunctionKind::Unknown && !module.problem.empty() &&
                          module.kind != ModuleKind::Unmapped;
    functions.add(by_fault ? Naming::UnnamedByFault : Naming::Unnamed);
  }
  std::vector<Naming> locations;
  locations.reserve(profile.locations.size());
  for (const Location& location : profile.locations) {
    locations.push_back(functions[location.function]);
  }
  return locations;
}

Unnamed count_unnamed(const Profile& profile) {
  const Samples& samples = profile.samples;
  const std::vector<Naming> naming = naming_of_locations(profile);
  const auto is_at_fault = [&](LocationId id) {
    return naming[id.value] == Naming::UnnamedByFault;
  };
  const bool checks_callers =
      !samples.stack.empty() && std::ranges::any_of(profile.locations.ids(), [&](LocationId id) {
        return is_at_fault(id) && profile.locations[id].is_return_address;
      });
  PerWorker<Unnamed> workers;
  parallel_ranges(samples.size(), size_t{1} << 15, [&](size_t begin, size_t end) {
    Unnamed& counts = workers.local(profile.modules.size());
    for (size_t row = begin; row < end; ++row) {
      if (naming[samples.location[row].value] != Naming::Named) {
        ++counts.own[profile.locations[samples.location[row]].module];
      } else if (checks_callers) {
        const std::span<const LocationId> stack = profile.stacks[samples.stack[row]];
        const auto caller = std::ranges::find_if(stack, is_at_fault);
        if (caller != stack.end()) ++counts.through_caller[profile.locations[*caller].module];
      }
    }
  });
  Unnamed sum(profile.modules.size());
  for (const Unnamed* counts : workers.all()) {
    for (const ModuleId module : profile.modules.ids()) {
      sum.own[module] += counts->own[module];
      sum.through_caller[module] += counts->through_caller[module];
    }
  }
  return sum;
}

Finding unnamed_finding(Flaw flaw, const Table<ModuleId, uint64_t>& counts, uint64_t samples) {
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
  const uint64_t samples = profile.samples.size();
  const auto of_stacks = [&](Flaw flaw, uint64_t count) {
    return Finding{flaw, count, percent(count, told.user_stacks)};
  };
  uint64_t unknown_records = 0;
  for (const auto& [type, count] : told.unknown_records) unknown_records += count;
  const Unnamed unnamed = count_unnamed(profile);

  std::vector<Finding> findings{
      {Flaw::SamplesLost, told.lost_samples,
       percent(told.lost_samples, samples + told.lost_samples)},
      {Flaw::RecordsLost, told.lost_samples == 0 ? told.lost_records : 0},
      {Flaw::Throttled, told.throttles},
      of_stacks(Flaw::StacksBeyondCopy, told.stacks_beyond_copy),
      of_stacks(Flaw::StacksWithoutRules, told.stacks_without_rules),
      of_stacks(Flaw::StacksBeyondLimit, told.stacks_beyond_limit),
      of_stacks(Flaw::StacksWithoutPointers, told.stacks_without_pointers),
      unnamed_finding(Flaw::SamplesUnnamed, unnamed.own, samples),
      unnamed_finding(Flaw::CallersUnnamed, unnamed.through_caller, samples),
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
