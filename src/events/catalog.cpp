#include "events/catalog.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "events/generic_events.h"
#include "events/vendor_events.h"
#include "host/pmu.h"
#include "host/tracefs.h"

namespace hotline::events {
namespace {

bool has_wildcard(std::string_view pattern) {
  return pattern.find_first_of("*?[") != std::string_view::npos;
}

// Of an entry that a group's folder lists. Looking into thousands of them would take 20 ms.
bool is_surely_event(std::string_view group, std::string_view name) {
  return group != "ftrace" && name != "enable" && name != "filter";
}

std::vector<std::string> match_entries(const host::System& system, const std::string& folder,
                                       std::string_view pattern) {
  if (!has_wildcard(pattern)) return {std::string(pattern)};
  std::vector<std::string> entries = system.list(folder);
  std::erase_if(entries,
                [&](const std::string& entry) { return !matches_wildcard(pattern, entry); });
  return entries;
}

bool is_box_of(std::string_view pmu, std::string_view kind) {
  if (pmu.starts_with("uncore_") && !kind.starts_with("uncore_")) pmu.remove_prefix(7);
  if (!pmu.starts_with(kind)) return false;
  pmu.remove_prefix(kind.size());
  // A number, or the address of a device, as in i915_0000_03_00.0.
  return pmu.empty() || (pmu.starts_with('_') &&
                         pmu.find_first_not_of("0123456789abcdef_.") == std::string_view::npos);
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  return ::fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0;
}

std::vector<Tracepoint> match_tracepoints(const host::System& system, std::string_view pattern) {
  std::vector<Tracepoint> found;
  const auto tracefs = host::find_tracefs(system);
  const size_t colon = pattern.find(':');
  if (!tracefs || colon == std::string_view::npos) return found;
  const std::string root = *tracefs + "/events/";
  for (const std::string& group : match_entries(system, root, pattern.substr(0, colon))) {
    for (const std::string& name : match_entries(system, root + group, pattern.substr(colon + 1))) {
      std::string folder = fmt::format("{}{}/{}", root, group, name);
      const bool is_sure = has_wildcard(pattern.substr(colon + 1)) && is_surely_event(group, name);
      if (!is_sure && !system.exists(folder + "/id")) continue;
      found.push_back({fmt::format("{}:{}", group, name), std::move(folder)});
    }
  }
  return found;
}

std::vector<std::string> match_pmus(const host::System& system, std::string_view name) {
  std::vector<std::string> pmus = host::Pmu::names(system);
  if (std::ranges::find(pmus, name) != pmus.end()) return {std::string(name)};
  std::erase_if(pmus, [name](const std::string& pmu) {
    return !is_box_of(pmu, name) && !matches_wildcard(name, pmu) &&
           !matches_wildcard(fmt::format("uncore_{}", name), pmu);
  });
  return pmus;
}

std::string suggest_event(const host::System& system, std::string_view typed) {
  std::vector<std::string> names;
  for (GenericEvent& event : generic_events()) {
    names.push_back(std::move(event.name));
    if (!event.other_name.empty()) names.emplace_back(event.other_name);
  }
  for (const std::string& name : host::Pmu::names(system)) {
    if (const auto pmu = host::Pmu::find(system, name)) {
      std::ranges::move(pmu->alias_names(), std::back_inserter(names));
    }
  }
  for (VendorEvent& event : vendor_events()) names.push_back(std::move(event.name));
  if (typed.find_first_of(":_") != std::string_view::npos) {
    for (Tracepoint& event : match_tracepoints(system, "*:*"))
      names.push_back(std::move(event.name));
  }
  return suggest_nearest(typed, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace hotline::events
