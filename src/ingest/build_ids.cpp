#include "ingest/build_ids.h"

#include <algorithm>
#include <set>

namespace hotline::ingest {

std::vector<perfdata::BuildIdEntry> build_ids_of(const perfdata::Recording& recording,
                                                 const Profile& profile, bool only_hit) {
  std::vector<perfdata::BuildIdEntry> entries;
  if (!only_hit) entries = recording.features().build_ids;
  std::set<BuildId> listed;
  for (const perfdata::BuildIdEntry& entry : entries) listed.insert(entry.id);

  Table<ModuleId, bool> is_hit(profile.modules.size());
  for (const Location& location : profile.locations) is_hit[location.module] = true;
  for (const ModuleId id : profile.modules.ids()) {
    const Module& module = profile.modules[id];
    const bool has_file = module.kind <= ModuleKind::KernelModule;
    const bool is_new = module.build_id.empty() ? only_hit : !listed.contains(module.build_id);
    if (!is_hit[id] || !has_file || !is_new) continue;
    const bool in_kernel = module.privilege == Privilege::Kernel;
    entries.push_back(
        {module.path, module.build_id,
         in_kernel ? uint16_t{PERF_RECORD_MISC_KERNEL} : uint16_t{PERF_RECORD_MISC_USER}});
  }
  std::ranges::stable_sort(entries, {}, &perfdata::BuildIdEntry::path);
  return entries;
}

}  // namespace hotline::ingest
