#include "text/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/counted.h"

namespace hotline::text {
namespace {

using analysis::Finding;
using analysis::Flaw;

std::string share(const Finding& finding) {
  const double percent = finding.percent.value_or(0);
  return percent < 0.1 ? "under 0.1%" : fmt::format("{:.1f}%", percent);
}

std::string cause_of_missing_names(const Module& module) {
  if (!module.problem.empty()) return module.problem;
  switch (module.kind) {
    case ModuleKind::Kernel:
    case ModuleKind::KernelModule:
      return "give the recorded kernel's symbols with --kallsyms";
    case ModuleKind::Anonymous:
      return "have the JIT compiler write a perf map or a jitdump";
    case ModuleKind::Unmapped:
      return "no recorded mapping covers some addresses";
    default:
      return module.name +
             " is stripped; install its debug symbols, or give their folder with --symbol-path";
  }
}

// The modules that matter most, and the cause for the first.
std::string whereabouts(const Finding& finding, const Profile& profile) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string_view> names;
  for (const ModuleId id : finding.modules) {
    const std::string& name = profile.modules[id].name;
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
    if (names.size() > kMostNamed) break;
  }
  const Module& worst = profile.modules[finding.modules.front()];
  if (names.size() > kMostNamed) names.back() = "others";
  return fmt::format("in {}: {}", fmt::join(names, ", "), cause_of_missing_names(worst));
}

std::string unknown_types(const Profile& profile) {
  std::vector<uint32_t> types;
  types.reserve(profile.diagnostics.unknown_records.size());
  for (const auto& [type, count] : profile.diagnostics.unknown_records) types.push_back(type);
  constexpr size_t kMostNamed = 8;
  const bool has_more = types.size() > kMostNamed;
  if (has_more) types.resize(kMostNamed);
  return fmt::format("{}{}", fmt::join(types, ", "), has_more ? ", ..." : "");
}

std::string describe(const Finding& finding, const Profile& profile) {
  constexpr std::string_view kLossFix = "record with a larger buffer (-m) or a lower rate (-F)";
  switch (finding.flaw) {
    case Flaw::SamplesLost:
      return fmt::format("{} of samples ({}) were lost: {}", share(finding), finding.count,
                         kLossFix);
    case Flaw::RecordsLost:
      return fmt::format("the kernel lost {}: {}", counted(finding.count, "record"), kLossFix);
    case Flaw::Throttled:
      return fmt::format(
          "the kernel throttled sampling {}, so busy stretches weigh too little: record at a lower "
          "rate (-F)",
          counted(finding.count, "time"));
    case Flaw::StacksBeyondCopy:
      return share(finding) +
             " of stacks are cut, being deeper than the memory recorded: hotline record copies the "
             "most, given a low -F or a large -m; perf needs --call-graph dwarf,65528";
    case Flaw::StacksWithoutRules:
      return share(finding) +
             " of stacks are cut in code without unwind tables: give the recorded binaries with "
             "--symfs or --symbol-path, or build with -fasynchronous-unwind-tables";
    case Flaw::StacksBeyondLimit:
      return share(finding) +
             " of stacks are cut at the depth limit: raise the sysctl kernel.perf_event_max_stack, "
             "or record with hotline record";
    case Flaw::StacksWithoutPointers:
      return share(finding) +
             " of stacks are broken by code without frame pointers, so callers are missing or "
             "false: record with hotline record, or build with -fno-omit-frame-pointer";
    case Flaw::SamplesUnnamed:
      return fmt::format("{} of samples are in unnamed code, {}", share(finding),
                         whereabouts(finding, profile));
    case Flaw::CallersUnnamed:
      return fmt::format("{} of samples have unnamed callers, {}", share(finding),
                         whereabouts(finding, profile));
    case Flaw::AuxSkipped:
      return fmt::format(
          "skipped {} of AUX data (hardware trace): turn it into samples with perf inject --itrace",
          counted(finding.count, "byte"));
    case Flaw::RecordsUnknown:
      break;
  }
  return fmt::format("skipped {} of unknown type ({}): a newer hotline may read them",
                     counted(finding.count, "record"), unknown_types(profile));
}

}  // namespace

std::vector<std::string> verdict_lines(const Profile& profile) {
  std::vector<std::string> lines;
  for (const Finding& finding : analysis::verdict(profile)) {
    lines.push_back(describe(finding, profile));
  }
  return lines;
}

}  // namespace hotline::text
