#include "process/module_catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path.h"

namespace hotline::process {
namespace {

using perfdata::kKernelPath;

// A path that a build rewrites thousands of times is compared with its latest versions only.
constexpr size_t kVersionsCompared = 16;
// A BPF program that is loaded more often goes on as a new version, so that inserting stays quick.
constexpr size_t kSymbolsInModule = 1024;

bool has_no_file(std::string_view path) {
  // The last is how .NET maps its JIT code twice, to write it and to run it.
  constexpr std::string_view kPrefixes[] = {
      "//anon", "/dev/zero", "/anon_hugepage", "[heap]",
      "[stack", "[anon",     "/SYSV",          "/memfd:doublemapper"};
  return path.empty() || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return path.starts_with(prefix);
         });
}

bool is_jit_dump(std::string_view path) {
  return base_name(path).starts_with("jit-") && path.ends_with(".dump");
}

// "/lib/modules/6.1/nf-log.ko.xz" is "[nf_log]".
std::string kernel_module_name(std::string_view path) {
  const std::string_view file = base_name(path);
  const size_t suffix = file.rfind(".ko");
  if (path.starts_with('[') || suffix == std::string_view::npos) return std::string(file);
  std::string name = fmt::format("[{}]", file.substr(0, suffix));
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace

// Mappings read from /proc lack the generation, and can show another device than the kernel's
// records do, so neither proves a difference.
bool could_be_same_file(const Module& module, const Mapped& mapped) {
  if (!module.build_id.empty() && !mapped.build_id.empty()) {
    return module.build_id == mapped.build_id;
  }
  if (!module.inode || !mapped.inode || mapped.inode->number == 0) return true;
  const Inode& known = *module.inode;
  const Inode& seen = *mapped.inode;
  return known.number == seen.number &&
         (known.generation == seen.generation || known.generation == 0 || seen.generation == 0);
}

ModuleCatalog::ModuleCatalog(Architecture machine)
    : is_64_bit_(machine == Architecture::Amd64 || machine == Architecture::Aarch64) {
  for (const Privilege privilege : {Privilege::User, Privilege::Kernel, Privilege::Hypervisor,
                                    Privilege::GuestUser, Privilege::GuestKernel}) {
    modules_.add({"[unknown]", "[unknown]", ModuleKind::Unmapped, privilege});
  }
  modules_.add({"[unknown]", "[unknown]", ModuleKind::Marker});
}

Placement ModuleCatalog::place(const Mapped& mapped) {
  if (mapped.privilege == Privilege::Kernel) return place_in_kernel(mapped);
  const std::string& path = mapped.path;
  if (path == "[vdso]") {
    // A 64-bit kernel gives 32-bit processes another image.
    const bool is_other = is_64_bit_ && mapped.start.value <= UINT32_MAX;
    return {find_or_add(is_other ? "[vdso32]" : path, ModuleKind::Vdso, mapped),
            mapped.start.value};
  }
  if (has_no_file(path) && mapped.is_code) return {anonymous_code(mapped.task.pid)};
  if (has_no_file(path) || path.starts_with('[')) {
    return {find_or_add(path, ModuleKind::Unmapped, {})};
  }
  if (is_jit_dump(path)) {
    const ModuleId code = anonymous_code(mapped.task.pid);
    modules_[code].jit_dump_path = path;
  }
  return {find_or_add(path, ModuleKind::File, mapped), mapped.start.value - mapped.offset.value};
}

Placement ModuleCatalog::place_in_kernel(const Mapped& mapped) {
  if (mapped.path.starts_with(kKernelPath)) {
    const ModuleId id = find_or_add(std::string(kKernelPath), ModuleKind::Kernel, mapped);
    modules_[id].anchor_symbol = mapped.path.substr(kKernelPath.size());
    modules_[id].anchor_address = {mapped.offset.value};
    modules_[id].end_of_code = mapped.start + mapped.size;
    return {id};
  }
  const ModuleId id = find_or_add(mapped.path, ModuleKind::KernelModule, mapped);
  modules_[id].name = kernel_module_name(mapped.path);
  modules_[id].anchor_address = mapped.start;
  return {id};
}

Placement ModuleCatalog::place_kernel_symbol(const Mapped& mapped) {
  ModuleId id = find_or_add(mapped.path, ModuleKind::KernelModule, mapped);
  if (modules_[id].recorded_symbols.size() == kSymbolsInModule) {
    id = modules_.add({mapped.path, mapped.path, ModuleKind::KernelModule, mapped.privilege});
    versions_by_path_[mapped.path].push_back(id);
  }
  std::vector<RecordedSymbol>& symbols = modules_[id].recorded_symbols;
  const FileOffset start{mapped.start.value};
  symbols.insert(std::ranges::upper_bound(symbols, start, {}, &RecordedSymbol::start),
                 {start, mapped.size, mapped.path});
  return {id};
}

ModuleId ModuleCatalog::anonymous_code(int32_t pid) {
  const ModuleId id = find_or_add(fmt::format("/tmp/perf-{}.map", pid), ModuleKind::Anonymous, {});
  modules_[id].name = fmt::format("[JIT] tid {}", pid);
  modules_[id].pid = pid;
  return id;
}

ModuleId ModuleCatalog::find_or_add(const std::string& path, ModuleKind kind,
                                    const Mapped& mapped) {
  std::vector<ModuleId>& versions = versions_by_path_[path];
  const auto latest = std::span(versions).last(std::min(versions.size(), kVersionsCompared));
  const auto same = std::find_if(latest.rbegin(), latest.rend(), [&](ModuleId id) {
    return modules_[id].kind == kind && could_be_same_file(modules_[id], mapped);
  });
  const bool is_new = same == latest.rend();
  const ModuleId id = is_new ? ModuleId::at(modules_.size()) : *same;
  if (is_new) {
    const std::string_view name = kind == ModuleKind::File ? base_name(path) : path;
    versions.push_back(modules_.add({path, std::string(name), kind, mapped.privilege}));
  }
  Module& module = modules_[id];
  if (module.build_id.empty()) module.build_id = mapped.build_id;
  if (mapped.inode && mapped.inode->number != 0 &&
      (!module.inode || module.inode->generation == 0)) {
    module.inode = mapped.inode;
  }
  return id;
}

void ModuleCatalog::add_build_ids(std::span<const perfdata::BuildIdEntry> entries) {
  for (const perfdata::BuildIdEntry& entry : entries) {
    const auto found =
        versions_by_path_.find(entry.is_kernel() ? std::string(kKernelPath) : entry.path);
    if (found == versions_by_path_.end()) continue;
    // The recorder reads these ids from disk as it ends, so one describes the last version at best.
    Module& module = modules_[found->second.back()];
    if (module.build_id.empty()) module.build_id = entry.id;
  }
}

}  // namespace hotline::process
