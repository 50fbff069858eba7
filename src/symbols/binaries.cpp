#include "symbols/binaries.h"

#include <map>
#include <mutex>
#include <tuple>

#include "symbols/files/file_code.h"
#include "symbols/jit/jit_code.h"
#include "symbols/kernel/kernel_code.h"

namespace hotline::symbols {
namespace {

// All that the answers about a module depend on.
auto identity_of(const Module& module) {
  return std::tuple(module.kind, module.privilege, module.path, module.build_id, module.inode,
                    module.pid, module.jit_dump_path, module.anchor_address,
                    module.recorded_symbols.size());
}

}  // namespace

struct Binaries::State {
  State(SearchOptions options, std::shared_ptr<const SharedLists> shared)
      : finder(std::move(options)),
        lists(shared ? std::move(shared)
                     : std::make_shared<SharedLists>(finder.options().kallsyms)) {}

  // A module belongs to the kernel that was last asked about.
  const Kernel& kernel_of(const Module& module, const Origin& origin) {
    if (module.kind == ModuleKind::Kernel) kernel_image = module;
    const auto key = std::tuple(kernel_image.build_id, origin.host_name, origin.kernel_release);
    return kernels.try_emplace(key, finder, *lists, kernel_image, origin).first->second;
  }

  // Such a recording has lost the vdso's build id, but may still show its kernel to be ours.
  OwnedElf vdso_of_cut_off_recording(const Module& vdso, const Origin& origin) {
    const bool is_unknown =
        vdso.path == "[vdso]" && vdso.build_id.empty() && origin.kernel_release.empty();
    if (!is_unknown || kernel_image.kind != ModuleKind::Kernel) return nullptr;
    return kernel_of(vdso, origin).is_running() ? open_own_vdso() : nullptr;
  }

  std::unique_ptr<ModuleCode> make_code(const Module& module, const Origin& origin) {
    switch (module.kind) {
      case ModuleKind::Vdso:
        if (OwnedElf own = vdso_of_cut_off_recording(module, origin)) {
          return make_file_code(finder, module, std::move(own));
        }
        [[fallthrough]];
      case ModuleKind::File:
        return make_file_code(finder, module, origin);
      case ModuleKind::Kernel:
      case ModuleKind::KernelModule:
        if (module.privilege == Privilege::GuestKernel) break;
        return make_kernel_code(kernel_of(module, origin), module);
      case ModuleKind::Anonymous:
        return std::make_unique<JitCode>(finder, module, origin);
      case ModuleKind::Unmapped:
      case ModuleKind::Marker:
        break;
    }
    return std::make_unique<ModuleCode>(module);
  }

  FileFinder finder;
  std::shared_ptr<const SharedLists> lists;
  std::mutex mutex;
  Module kernel_image;
  std::map<std::tuple<BuildId, std::string, std::string>, Kernel> kernels;
  std::map<decltype(identity_of({})), std::unique_ptr<ModuleCode>> codes;
};

Binaries::Binaries(SearchOptions options)
    : state_(std::make_unique<State>(std::move(options), nullptr)) {}

Binaries::~Binaries() = default;

std::unique_ptr<Binaries> Binaries::sibling() const {
  auto other = std::make_unique<Binaries>();
  other->state_ = std::make_unique<State>(state_->finder.options(), state_->lists);
  return other;
}

const ModuleCode& Binaries::of(const Module& module, const Origin& origin) {
  auto identity = identity_of(module);
  const std::scoped_lock lock(state_->mutex);
  std::unique_ptr<ModuleCode>& code = state_->codes[std::move(identity)];
  if (!code) code = state_->make_code(module, origin);
  return *code;
}

std::unique_ptr<ModuleCode> Binaries::adopt(const Module& module, OwnedElf file) const {
  return make_file_code(state_->finder, module, std::move(file));
}

void Binaries::prefetch_kernel(const Module& kernel, const Origin& origin) {
  const std::scoped_lock lock(state_->mutex);
  state_->kernel_of(kernel, origin);
}

std::vector<Time> Binaries::jit_reuse_times(const Module& module, const Origin& origin) {
  if (module.kind != ModuleKind::Anonymous) return {};
  return static_cast<const JitCode&>(of(module, origin)).reuse_times();
}

}  // namespace hotline::symbols
