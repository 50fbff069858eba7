#include "capture/sampling/stacks/binary_pool.h"

#include "base/error.h"
#include "base/lost_pages.h"
#include "base/timespec.h"
#include "process/module_catalog.h"
#include "symbols/files/file_code.h"

namespace hotline::capture {
namespace {

using symbols::OwnedElf;

OwnedElf open_if_mapped(const std::string& path, const Mapped& mapped, struct stat& status) try {
  const Descriptor file = open_regular_file(path);
  if (!file || ::fstat(file.get(), &status) != 0) return nullptr;
  if (mapped.inode && mapped.inode->number != status.st_ino) return nullptr;
  OwnedElf elf = binary::ElfFile::of_descriptor(file.get(), mapped.path);
  return mapped.build_id.empty() || elf->build_id() == mapped.build_id ? std::move(elf) : nullptr;
} catch (const Error&) {
  return nullptr;
}

OwnedElf open_mapped_file(const Mapped& mapped, struct stat& status) {
  const std::string process = fmt::format("/proc/{}", mapped.task.pid);
  const uint64_t start = mapped.start.value;
  for (const std::string& path :
       {mapped.path, process + "/root" + mapped.path, process + "/exe",
        fmt::format("{}/map_files/{:x}-{:x}", process, start, start + mapped.size)}) {
    if (OwnedElf file = open_if_mapped(path, mapped, status)) return file;
  }
  return nullptr;
}

}  // namespace

bool Binary::has_changed() const {
  struct stat now{};
  if (module.kind != ModuleKind::File || ::stat(module.path.c_str(), &now) != 0) return false;
  return now.st_dev == status.st_dev && now.st_ino == status.st_ino &&
         nanos_of(now.st_mtim) != nanos_of(status.st_mtim);
}

BinaryPool::BinaryPool() { read_lost_pages_as_zeros(); }

PlacedBinary BinaryPool::place(const Mapped& mapped) {
  process::ModuleCatalog catalog;
  const process::Placement placement = catalog.place(mapped);
  const Module& module = catalog.modules()[placement.module];
  // A 32-bit process has another vdso than ours.
  if (module.kind == ModuleKind::Vdso && mapped.start.value <= UINT32_MAX) return {};

  Entry& entry = entries_[{module.path, module.build_id, module.inode}];
  // A file that could not be reached through one process may be through the next.
  if (entry.binary && module.kind == ModuleKind::File &&
      (!entry.binary->code || entry.binary->has_changed())) {
    replaced_.push_back(std::move(entry.binary));
  }
  if (!entry.binary) entry.binary = open(module, mapped);
  entry.was_used = true;
  return {entry.binary, placement.load_bias};
}

std::shared_ptr<const Binary> BinaryPool::open(Module module, const Mapped& mapped) const {
  auto binary = std::make_shared<Binary>();
  binary->module = std::move(module);
  OwnedElf file;
  if (binary->module.kind == ModuleKind::File) file = open_mapped_file(mapped, binary->status);
  if (binary->module.kind == ModuleKind::Vdso) file = symbols::open_own_vdso();
  if (!file) return binary;

  binary->module.build_id = file->build_id();
  const binary::ElfFile& elf = *file;
  binary->code = finder_.adopt(binary->module, std::move(file));
  const unwind::Machine* const machine = unwind::machine_for(kHostArchitecture);
  if (machine != nullptr && elf.architecture() == kHostArchitecture) {
    binary->rules.emplace(*machine, elf, [&code = *binary->code] { return code.debug_file(); });
  }
  return binary;
}

bool BinaryPool::close_unused() {
  const size_t before = entries_.size() + replaced_.size();
  std::erase_if(replaced_, [](const auto& binary) { return binary.use_count() == 1; });
  for (auto at = entries_.begin(); at != entries_.end();) {
    Entry& entry = at->second;
    const bool is_used = entry.binary.use_count() > 1;
    at = std::exchange(entry.was_used, is_used) || is_used ? std::next(at) : entries_.erase(at);
  }
  return entries_.size() + replaced_.size() != before;
}

}  // namespace hotline::capture
