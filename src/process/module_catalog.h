// Decides which module a mapping shows. A file that was replaced while the recording ran becomes
// two modules, so that neither lends its names to the other.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "base/architecture.h"
#include "perfdata/features.h"
#include "profile/task_events.h"

namespace hotline::process {

// How the addresses of a mapping become places in a module: offset = address - load_bias.
struct Placement {
  ModuleId module{};
  uint64_t load_bias = 0;

  auto operator<=>(const Placement&) const = default;
};

// False if build id or inode tell the two apart.
bool could_be_same_file(const Module& module, const Mapped& mapped);

class ModuleCatalog {
 public:
  explicit ModuleCatalog(Architecture machine = kHostArchitecture);

  Placement place(const Mapped& mapped);
  Placement place_kernel_symbol(const Mapped& mapped);
  // For the files whose mappings carried no build id.
  void add_build_ids(std::span<const perfdata::BuildIdEntry> entries);

  // Every catalog begins with these modules.
  static ModuleId unmapped(Privilege privilege) {
    return ModuleId::at(static_cast<size_t>(privilege));
  }
  static ModuleId marker() { return {unmapped(Privilege::GuestKernel).value + 1}; }

  const Table<ModuleId, Module>& modules() const { return modules_; }

 private:
  Placement place_in_kernel(const Mapped& mapped);
  ModuleId anonymous_code(int32_t pid);
  ModuleId find_or_add(const std::string& path, ModuleKind kind, const Mapped& mapped);

  bool is_64_bit_;
  Table<ModuleId, Module> modules_;
  absl::flat_hash_map<std::string, std::vector<ModuleId>> versions_by_path_;
};

}  // namespace hotline::process
